#pragma once

#include "hosting/Address.h"

#include <cstdint>
#include <utility>
#include <vector>

/// Whether two connection strings lead to the same place, by their text alone.
namespace countersign::hosting {

inline constexpr std::string_view thisMachine = "localhost";

/// In lower case, with no brackets or final dot. Every name for this machine, and a socket's folder, is `thisMachine`.
std::string canonicalServer(std::string_view host);

/// The items of one of libpq's lists of hosts or ports. An empty text is one empty item.
std::vector<std::string> listItems(std::string_view list);

/// Every host and address that the URL names, with its port. Throws postgres::ConnectionError for a malformed URL.
std::vector<std::pair<std::string, std::uint16_t>> serversOf(std::string_view url);

/// As `recognize` for a URL, from its host, its user and the value of its `options`.
Address recognize(std::string_view host, const std::string& user, std::string_view options);

/// Whether it has the form of a Supabase project's ref.
bool isProjectRef(std::string_view text);

} // namespace countersign::hosting

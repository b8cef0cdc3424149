#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <string_view>

namespace countersign::postgres {

/// Values by libpq's keywords: host, port, dbname, user, password, sslmode and so on.
using ConnectionOptions = std::map<std::string, std::string>;

/// What a URL or a `key=value` string states, without defaults.
/// Throws ConnectionError for a malformed one. The message quotes none of it, since any part may be the password.
ConnectionOptions parseUrl(std::string_view url);

/// A `postgresql://` URL that parses back to the same options.
std::string toUrl(const ConnectionOptions& options);

/// The URL with these options added or replaced.
std::string withOptions(std::string_view url, const ConnectionOptions& changes);

/// Where a URL leads, and as whom. Safe to show.
struct Location {
    /// A name, an address, or the folder of a Unix socket. Of several, the first.
    std::string host;
    std::uint16_t port = 5432;
    std::string database;
    std::string user;

    bool operator==(const Location&) const = default;
};

/// Fills in what the URL leaves out from libpq's defaults and environment variables.
Location locate(std::string_view url);

} // namespace countersign::postgres

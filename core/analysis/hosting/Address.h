#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace countersign::hosting {

/// What a URL's text tells of the platform that hosts its database.
struct Address {
    /// The platform's name for the project. Empty on no known platform.
    std::string project;
    /// The database role, which behind a pooler need not be the login name.
    std::string role;
    /// How many connections the gate may hold unless it is told otherwise. Absent where no cap is known.
    std::optional<std::size_t> maxConnections;

    bool operator==(const Address&) const = default;
};

/// Looks up no name and connects to nothing. Throws postgres::ConnectionError for a malformed URL.
Address recognize(std::string_view url);

/// For a URL that is known by its text to lead to a transaction pooler: why it will not do, and what to use instead.
std::optional<std::string> explainTransactionPooler(std::string_view url);

} // namespace countersign::hosting

#pragma once

#include "model/Request.h"

#include <filesystem>
#include <stdexcept>
#include <stop_token>

/// Checks that need no gate, for a team's CI. The database is only read, and changes are tried on a private twin that
/// lasts for one call. All of these throw postgres::ConnectionError and postgres::QueryError.
namespace countersign::standalone {

struct Target {
    std::string url;
    /// Empty where it has none.
    std::filesystem::path accessRules;
};

/// The message names the line.
class SyntaxError : public std::runtime_error {
public:
    using std::runtime_error::runtime_error;
};

/// The review that a gate would give the statements as one request. Throws SyntaxError.
model::Request reviewChange(const Target& target, const std::string& sql, const std::stop_token& stop = {});

model::Access checkRules(const Target& target, const std::stop_token& stop = {});

std::string draftRules(const Target& target);

} // namespace countersign::standalone

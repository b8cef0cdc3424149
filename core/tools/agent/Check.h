#pragma once

#include "model/Request.h"

#include <string_view>

/// What an agent can ask of the gate, holding only the gate's URL.
namespace countersign::agent {

/// A review with nothing held or run.
struct Check {
    /// The gate's exact bytes.
    std::string document;
    model::Request request;
};

enum class CheckResult { Passed, Failed, Unknown };

/// Throws postgres::QueryError for an error in the SQL, postgres::ConnectionError and model::FormatError.
Check check(std::string_view gateUrl, const std::string& sql);

/// The access verdict, except that a change which fails on the twin has failed.
CheckResult resultOf(const model::Evidence& evidence);

} // namespace countersign::agent

#pragma once

#include "twin/Clone.h"

namespace countersign::twin {

Outcome cannotTell(std::string why, std::string sqlState = {});

/// What is missing and would have borne on the statement, even if that succeeds: what it names, and what depends on
/// something that it drops. Null if there is none.
const Missing* missingBehind(std::string_view sql, const std::vector<Missing>& missing);

/// Whether the error is the statement's own, or may be the twin's. `withheld` is of the role that ran it.
Outcome diagnose(const postgres::QueryError& error, std::string_view sql, const std::vector<Missing>& missing,
                 const std::set<std::string>& withheld);

} // namespace countersign::twin

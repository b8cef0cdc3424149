#pragma once

#include "model/Decision.h"
#include "model/Outcome.h"

#include <string_view>

/// The names that enumerations have in documents and in the configuration, such as `in_doubt` and `read-only`.
namespace countersign::model {

std::string_view nameOf(StatementClass value);
std::string_view nameOf(Mode value);
std::string_view nameOf(RowAction value);
std::string_view nameOf(Basis value);
std::string_view nameOf(SchemaAction value);
std::string_view nameOf(WorkKind value);
std::string_view nameOf(CautionKind value);
std::string_view nameOf(Verdict value);
std::string_view nameOf(FindingKind value);
std::string_view nameOf(Operation value);
std::string_view nameOf(LintCategory value);
std::string_view nameOf(LintLevel value);
std::string_view nameOf(Reach value);
std::string_view nameOf(RuleSource value);
std::string_view nameOf(DecisionKind value);
std::string_view nameOf(RequestState value);

/// The inverse of `nameOf`, for the same enumerations.
template <typename Enum>
std::optional<Enum> fromName(std::string_view name);

} // namespace countersign::model

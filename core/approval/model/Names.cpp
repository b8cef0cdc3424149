#include "model/Names.h"

#include "model/AgentAnswers.h"
#include "model/Gap.h"

#include <algorithm>
#include <array>

namespace countersign::model {
namespace {

using namespace std::string_view_literals;

/// In the order of the enumerators.
template <typename Enum>
constexpr auto names = nullptr;

template <>
constexpr auto names<StatementClass> =
    std::array{"read"sv, "write"sv, "schema"sv, "access"sv, "opaque"sv, "destructive"sv};
template <>
constexpr auto names<Mode> = std::array{"read-only"sv, "strict"sv, "write"sv};
template <>
constexpr auto names<RowAction> = std::array{"insert"sv, "update"sv, "delete"sv};
template <>
constexpr auto names<Basis> = std::array{"counted"sv, "estimated"sv, "unknown"sv};
template <>
constexpr auto names<SchemaAction> = std::array{"create"sv, "alter"sv, "drop"sv};
template <>
constexpr auto names<WorkKind> = std::array{"rewrite"sv, "scan"sv, "index_build"sv};
template <>
constexpr auto names<CautionKind> =
    std::array{"queues_behind"sv, "beyond_database"sv, "irreversible"sv, "safer_form"sv};
template <>
constexpr auto names<Verdict> = std::array{"holds"sv, "violated"sv, "unknown"sv};
template <>
constexpr auto names<FindingKind> = std::array{"leak"sv, "lockout"sv, "gap"sv, "advice"sv};
template <>
constexpr auto names<Operation> = std::array{"select"sv, "insert"sv, "update"sv, "delete"sv, "execute"sv};
template <>
constexpr auto names<LintCategory> = std::array{"security"sv, "performance"sv};
template <>
constexpr auto names<LintLevel> = std::array{"info"sv, "warning"sv, "error"sv};
template <>
constexpr auto names<Reach> = std::array{"absent"sv, "none"sv, "some"sv, "all"sv, "error"sv, "unknown"sv};
template <>
constexpr auto names<RuleSource> = std::array{"drafted"sv, "agent"sv};
template <>
constexpr auto names<GapKind> = std::array{"review"sv, "drift"sv, "question"sv};
template <>
constexpr auto names<GapClosure> = std::array{"covered"sv, "dismissed"sv, "mended"sv, "answered"sv};
template <>
constexpr auto names<QuestionState> = std::array{"open"sv, "answered"sv, "dismissed"sv};
template <>
constexpr auto names<DecisionKind> = std::array{"approve"sv, "reject"sv};
template <>
constexpr auto names<RequestState> = std::array{"reviewing"sv, "pending"sv,  "approved"sv, "running"sv, "succeeded"sv,
                                                "failed"sv,    "in_doubt"sv, "rejected"sv, "expired"sv, "withdrawn"sv};

template <typename Enum>
std::string_view lookUpName(Enum value)
{
    return names<Enum>.at(static_cast<std::size_t>(value));
}

} // namespace

std::string_view nameOf(StatementClass value)
{
    return lookUpName(value);
}

std::string_view nameOf(Mode value)
{
    return lookUpName(value);
}

std::string_view nameOf(RowAction value)
{
    return lookUpName(value);
}

std::string_view nameOf(Basis value)
{
    return lookUpName(value);
}

std::string_view nameOf(SchemaAction value)
{
    return lookUpName(value);
}

std::string_view nameOf(WorkKind value)
{
    return lookUpName(value);
}

std::string_view nameOf(CautionKind value)
{
    return lookUpName(value);
}

std::string_view nameOf(Verdict value)
{
    return lookUpName(value);
}

std::string_view nameOf(FindingKind value)
{
    return lookUpName(value);
}

std::string_view nameOf(Operation value)
{
    return lookUpName(value);
}

std::string_view nameOf(LintCategory value)
{
    return lookUpName(value);
}

std::string_view nameOf(LintLevel value)
{
    return lookUpName(value);
}

std::string_view nameOf(Reach value)
{
    return lookUpName(value);
}

std::string_view nameOf(RuleSource value)
{
    return lookUpName(value);
}

std::string_view nameOf(GapKind value)
{
    return lookUpName(value);
}

std::string_view nameOf(GapClosure value)
{
    return lookUpName(value);
}

std::string_view nameOf(QuestionState value)
{
    return lookUpName(value);
}

std::string_view nameOf(DecisionKind value)
{
    return lookUpName(value);
}

std::string_view nameOf(RequestState value)
{
    return lookUpName(value);
}

template <typename Enum>
std::optional<Enum> fromName(std::string_view name)
{
    const auto found = std::ranges::find(names<Enum>, name);
    if (found == names<Enum>.end()) {
        return std::nullopt;
    }
    return static_cast<Enum>(found - names<Enum>.begin());
}

template std::optional<StatementClass> fromName(std::string_view name);
template std::optional<Mode> fromName(std::string_view name);
template std::optional<RowAction> fromName(std::string_view name);
template std::optional<Basis> fromName(std::string_view name);
template std::optional<SchemaAction> fromName(std::string_view name);
template std::optional<WorkKind> fromName(std::string_view name);
template std::optional<CautionKind> fromName(std::string_view name);
template std::optional<Verdict> fromName(std::string_view name);
template std::optional<FindingKind> fromName(std::string_view name);
template std::optional<Operation> fromName(std::string_view name);
template std::optional<LintCategory> fromName(std::string_view name);
template std::optional<LintLevel> fromName(std::string_view name);
template std::optional<Reach> fromName(std::string_view name);
template std::optional<RuleSource> fromName(std::string_view name);
template std::optional<GapKind> fromName(std::string_view name);
template std::optional<GapClosure> fromName(std::string_view name);
template std::optional<QuestionState> fromName(std::string_view name);
template std::optional<DecisionKind> fromName(std::string_view name);
template std::optional<RequestState> fromName(std::string_view name);

} // namespace countersign::model

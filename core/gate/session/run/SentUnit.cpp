#include "session/run/SentUnit.h"

#include "impact/History.h"
#include "session/Examiner.h"
#include "session/Values.h"
#include "session/run/Bookkeeping.h"
#include "sql/Quoting.h"
#include "sql/Scanner.h"

#include <fmt/format.h>

#include <algorithm>

namespace countersign::session {
namespace {

constexpr postgres::Oid firstOwnTypeNumber = 16384;

SentStatement describeStatement(const Step& step, const model::Statement& shown, const Encoding& encoding)
{
    const auto& source = *step.statement->source;
    SentStatement sent{source.sql, shown.parameters, source.parameterTypes, shown,
                       step.classification->control.kind == classify::TransactionControl::Kind::Commit};
    std::ranges::replace_if(
        sent.types, [](postgres::Oid type) { return type >= firstOwnTypeNumber; }, 0);

    const auto bound = step.portal ? boundValuesOf(*step.portal) : std::vector<BoundValue>();
    for (std::size_t index = 0; index < bound.size(); ++index) {
        if (auto text = bound[index].bytes ? readableForm(bound[index], encoding) : std::nullopt) {
            sent.values.at(index) = std::move(text);
        }
    }
    return sent;
}

} // namespace

Surroundings surroundingsOf(const model::Request& draft)
{
    std::vector<std::string> schemas;
    std::ranges::transform(draft.target.searchPath, std::back_inserter(schemas), sql::quoteIdentifier);
    Surroundings surroundings{{"role", sql::quoteLiteral(draft.target.role)},
                              {"search_path", schemas.empty() ? "''" : fmt::to_string(fmt::join(schemas, ", "))}};
    for (const auto& [givenName, value] : draft.settings) {
        if (auto name = sql::lowerCase(givenName); !impact::isOperationalSetting(name)) {
            surroundings.emplace(std::move(name), sql::quoteLiteral(value));
        }
    }
    return surroundings;
}

std::size_t SentUnit::writes() const
{
    return static_cast<std::size_t>(std::ranges::count_if(statements, [](const SentStatement& statement) {
        return statement.shown.statementClass != model::StatementClass::Read;
    }));
}

SentUnit describeUnit(const Batch& batch, const Examination& examination, const review::Subject& subject,
                      std::string_view homeSchema)
{
    const auto& draft = subject.request;
    const bool hasReadableValues = std::ranges::all_of(subject.statements, &review::StatementFacts::hasReadableValues);
    SentUnit unit{.surroundings = surroundingsOf(draft), .fitsInRequest = hasReadableValues && !draft.runsAlone};
    for (const auto& step : std::span(batch.steps).subspan(batch.next, examination.plan.end - batch.next)) {
        if (!step.startsStatement) {
            continue;
        }
        const auto& found = *step.classification;
        unit.statements.push_back(describeStatement(step, draft.statements.at(unit.statements.size()), batch.encoding));
        unit.statements.back().shown.isBookkeeping = onlyKeepsHistory(step, examination.context, homeSchema);
        std::ranges::remove_copy_if(found.settings, std::inserter(unit.setsSettings, unit.setsSettings.end()),
                                    impact::isOperationalSetting);
        unit.resetsSettings = unit.resetsSettings || found.wallSetting == classify::WallSetting::ResetDefault;
        unit.fitsInRequest = unit.fitsInRequest && !found.copiesFromClient && !found.resolved;
    }
    return unit;
}

} // namespace countersign::session

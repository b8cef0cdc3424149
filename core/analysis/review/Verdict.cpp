#include "review/Verdict.h"

#include "access/Check.h"
#include "impact/cost/Preparation.h"
#include "impact/cost/Replay.h"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

namespace countersign::review {

namespace {

using model::StatementClass;

bool mayChangeAccess(const StatementFacts& facts)
{
    const auto& found = facts.classification;
    if (found.onlyReads()) {
        return false;
    }
    const auto isSystemCatalog = [](const std::string& name) { return name.starts_with("pg_catalog.pg_"); };
    return facts.mayChangeSchema() || found.statementClass == StatementClass::Opaque ||
           found.classes.contains(StatementClass::Schema) || found.classes.contains(StatementClass::Access) ||
           found.classes.contains(StatementClass::Opaque) || std::ranges::any_of(found.objects, isSystemCatalog);
}

/// What the rehearsal ran without an error, and yet cannot vouch for.
std::vector<std::string> doubtsOf(const Subject& subject, const Rehearsed& rehearsed)
{
    auto doubts = rehearsed.rehearsal ? rehearsed.rehearsal->doubts : std::vector<std::string>();
    for (std::size_t index = 0; index < rehearsed.lines.size(); ++index) {
        const auto& line = rehearsed.lines[index];
        if (line.kind == impact::Line::Kind::Write && mayChangeAccess(subject.statements[index])) {
            doubts.push_back(fmt::format("Statement {} may change the schema or who has access as it changes rows, "
                                         "and the twin has none of those rows.",
                                         index + 1));
        } else if (line.kind == impact::Line::Kind::Code && line.classification.runsAlone) {
            doubts.push_back(fmt::format("Statement {} commits as it runs, so what it does can neither be held to "
                                         "this review nor be rolled back.",
                                         index + 1));
        }
    }
    return doubts;
}

/// A fault that was found stands, whatever else is in doubt.
model::Access withDoubts(model::Access found, const std::vector<std::string>& doubts, std::string summary)
{
    auto place = std::ranges::find_if(found.findings, [](const model::Finding& finding) {
        return finding.kind == model::FindingKind::Gap || finding.kind == model::FindingKind::Advice;
    });
    for (const auto& doubt : doubts) {
        place = std::next(found.findings.insert(place, {.kind = model::FindingKind::Gap, .message = doubt}));
    }
    if (!doubts.empty() && (found.verdict == model::Verdict::Holds || found.summary.empty())) {
        found.verdict = model::Verdict::Unknown;
        found.summary = std::move(summary);
    }
    return found;
}

model::Access tryOnTwin(const Subject& subject, const Rehearsed& rehearsed, const access::RulesFile& rules,
                        const std::stop_token& stop)
{
    auto before = impact::cloneRequestFor(subject.request, subject.context);
    // The agent's settings bear on its change, and must not bear on what a persona is seen to do.
    const auto settings = std::exchange(before.settings, {});
    const auto apply = [&](twin::Clone& clone) {
        return impact::replay(clone, *rehearsed.rehearsal->steps, rehearsed.lines, subject.request, settings);
    };
    return access::checkChange({std::move(before), apply, subject.request.claims.rules}, rules, *subject.twin, stop);
}

model::Access judgeChange(const Subject& subject, const Rehearsed& rehearsed, const access::RulesFile& rules,
                          const std::stop_token& stop)
{
    const auto& rehearsal = rehearsed.rehearsal;
    auto doubts = doubtsOf(subject, rehearsed);
    if (!rehearsal || !rehearsal->steps) {
        if (doubts.empty()) {
            doubts.emplace_back("The change was not rehearsed, so it could not be tried against the access rules.");
        }
        return withDoubts({}, doubts, "this may change the schema or who has access");
    }
    if (const auto& failure = rehearsal->failure) {
        return withDoubts({},
                          {fmt::format("Statement {} fails on the twin, so the change could not be tried against the "
                                       "access rules: {}.",
                                       failure->statement + 1, failure->message)},
                          "the change fails on the twin");
    }
    return withDoubts(tryOnTwin(subject, rehearsed, rules, stop), doubts,
                      "it may do otherwise on the target than on the twin");
}

} // namespace

model::Access judgeAccess(const Subject& subject, const Rehearsed& rehearsed, const std::stop_token& stop)
{
    const auto rules = rulesAt(subject.accessRules);
    auto found = std::ranges::any_of(subject.statements, mayChangeAccess)
                     ? judgeChange(subject, rehearsed, rules, stop)
                     : model::Access{.verdict = model::Verdict::Holds, .summary = "this changes no policy or grant"};
    found.rulesSha256 = rules.sha256;
    return found;
}

} // namespace countersign::review

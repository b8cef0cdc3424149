#include "access/verdict/Case.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

namespace countersign::access {
namespace {

std::string countOfThings(std::size_t count, std::string_view one, std::string_view many)
{
    return fmt::format("{} {}", count, count == 1 ? one : many);
}

/// A sentence, as it follows a colon.
std::string asSummary(std::string sentence)
{
    if (sentence.ends_with('.')) {
        sentence.pop_back();
    }
    if (sentence.size() > 1 && sentence[0] >= 'A' && sentence[0] <= 'Z' &&
        sentence.find(' ') < sentence.find_first_of("._")) {
        sentence[0] = static_cast<char>(sentence[0] - 'A' + 'a');
    }
    return sentence;
}

} // namespace

bool Case::hasSameRows(const NodeKeys& grounds) const
{
    return before.survey.people == after.survey.people && std::ranges::all_of(grounds, [&](const NodeKey& key) {
               const auto earlier = before.survey.contents.find(key.name);
               const auto later = after.survey.contents.find(key.name);
               return earlier == before.survey.contents.end() || later == after.survey.contents.end() ||
                      earlier->second == later->second;
           });
}

void Opinion::add(model::Finding finding, bool isPrior)
{
    auto& findings = isPrior ? access.priorFindings : access.findings;
    if (std::ranges::find(findings, finding) == findings.end()) {
        findings.push_back(std::move(finding));
    }
}

void Opinion::addGap(std::string message, const std::optional<Name>& object, bool isPrior)
{
    add({.kind = model::FindingKind::Gap,
         .message = std::move(message),
         .relation = object ? std::optional(object->text()) : std::nullopt},
        isPrior);
}

bool isWithinReach(const RelationSurvey& relation)
{
    return std::ranges::any_of(relation.tallies, [](const auto& entry) {
        return entry.second.isOpen || entry.second.isUntested || !entry.second.reached.empty();
    });
}

void describeEffort(const Case& facts, Opinion& opinion)
{
    constexpr std::size_t mostNamed = 12;
    const auto& survey = facts.after.survey;
    auto& tried = opinion.access.tried;
    std::vector<std::string> names;
    for (const auto& [name, relation] : survey.relations) {
        if (relation.isPrivileged) {
            names.push_back(name.text());
        }
    }
    if (survey.attemptCount == 0) {
        tried.emplace_back("Followed the catalog's dependencies and privileges, which lead to no table or view that a "
                           "persona can reach.");
        opinion.access.summary = facts.isStanding ? "no persona can reach a table or view"
                                                  : "this affects no table or view that a persona can reach";
        return;
    }
    std::vector<std::string> personas;
    for (const auto& [name, count] : survey.people) {
        personas.push_back(count == 1 ? name : fmt::format("{} ({} people)", name, count));
    }
    const auto relations = countOfThings(names.size(), "relation", "relations");
    tried.push_back(fmt::format("Acted as {} on {}.", fmt::join(personas, ", "),
                                countOfThings(survey.rowCount, "generated row", "generated rows")));
    tried.push_back(
        fmt::format("Ran {} statements on {}: reads of each column, and inserts, updates and deletes, both "
                    "keyed and blind.",
                    survey.attemptCount,
                    names.empty() || names.size() > mostNamed ? relations : fmt::to_string(fmt::join(names, ", "))));
    opinion.access.summary =
        fmt::format("{} tried on {}, with no {}leak or lockout", countOfThings(personas.size(), "persona", "personas"),
                    names.size() == 1 ? names.front() : relations, facts.isStanding ? "" : "new ");
}

void pronounce(model::Access& access)
{
    using enum model::FindingKind;
    std::ranges::stable_sort(access.findings, {}, &model::Finding::kind);
    std::ranges::stable_sort(access.priorFindings, {}, &model::Finding::kind);
    if (access.findings.empty() || access.findings.front().kind == Advice) {
        access.verdict = model::Verdict::Holds;
        return;
    }
    const auto& first = access.findings.front();
    access.verdict = first.kind == Gap ? model::Verdict::Unknown : model::Verdict::Violated;
    const auto count = std::ranges::count_if(access.findings, [&](const model::Finding& finding) {
        return first.kind == Gap ? finding.kind == Gap : finding.kind < Gap;
    });
    access.summary = asSummary(first.message) + (count > 1 ? fmt::format(" (and {} more)", count - 1) : "");
}

} // namespace countersign::access

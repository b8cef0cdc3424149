#include "access/verdict/Case.h"

#include <fmt/format.h>

#include <algorithm>

namespace countersign::access {
namespace {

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

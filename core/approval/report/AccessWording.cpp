#include "report/AccessWording.h"

#include "model/Names.h"
#include "report/Visible.h"
#include "report/Wording.h"

#include <fmt/core.h>

#include <algorithm>
#include <iterator>
#include <set>

namespace countersign::report {
namespace {

using model::FindingKind;
using model::Operation;

constexpr std::size_t longestFinding = 300;
constexpr std::size_t longestObservation = 200;

/// A summary follows a colon, so a sentence in it may have lost its capital and its full stop.
bool opensWith(std::string_view summary, std::string_view sentence)
{
    if (sentence.ends_with('.')) {
        sentence.remove_suffix(1);
    }
    return !summary.empty() && sentence.size() > 1 && summary.substr(1).starts_with(sentence.substr(1));
}

/// The relations and personas of some findings.
class Parties {
public:
    void add(const model::Finding& finding)
    {
        m_isEmpty = false;
        if (finding.relation) {
            m_relations.insert(*finding.relation);
        }
        if (finding.persona) {
            m_personas.insert(*finding.persona);
        }
    }

    bool isEmpty() const { return m_isEmpty; }
    bool hasPersonas() const { return !m_personas.empty(); }
    std::string relations() const { return listed(m_relations, "data"); }
    std::string personas() const { return listed(m_personas, "people"); }

private:
    static std::string listed(const std::set<std::string>& names, const char* otherwise)
    {
        return names.empty() ? otherwise : nameList({names.begin(), names.end()});
    }

    std::set<std::string> m_relations;
    std::set<std::string> m_personas;
    bool m_isEmpty = true;
};

Deeds violationDeeds(const model::Access& access)
{
    Parties reads;
    Parties writes;
    Parties calls;
    Parties lockouts;
    for (const model::Finding& finding : access.findings) {
        const Operation operation = finding.operation.value_or(Operation::Select);
        if (finding.kind == FindingKind::Lockout) {
            lockouts.add(finding);
        } else if (finding.kind == FindingKind::Leak && operation == Operation::Select) {
            reads.add(finding);
        } else if (finding.kind == FindingKind::Leak) {
            (operation == Operation::Execute ? calls : writes).add(finding);
        }
    }
    Deeds deeds;
    if (!reads.isEmpty()) {
        const std::string leak = "Leaks " + reads.relations();
        deeds.push_back({reads.hasPersonas() ? leak + " to " + reads.personas() : leak, leak});
    }
    if (!writes.isEmpty()) {
        deeds.push_back({fmt::format("Lets {} make forbidden writes to {}", writes.personas(), writes.relations()),
                         "Opens " + writes.relations() + " to writes"});
    }
    if (!calls.isEmpty()) {
        deeds.push_back({fmt::format("Lets {} call {} against the rules", calls.personas(), calls.relations()),
                         "Opens " + calls.relations() + " to calls"});
    }
    if (!lockouts.isEmpty()) {
        const std::string lockout = fmt::format("Locks {} out of {}", lockouts.personas(), lockouts.relations());
        deeds.push_back({lockout, lockout});
    }
    return deeds;
}

std::set<std::string_view> relationsWithoutRule(const model::Access& access)
{
    std::set<std::string_view> relations;
    for (const model::RuleOffer& offer : access.offers) {
        relations.insert(offer.relation);
    }
    for (const model::Finding& finding : access.findings) {
        if (finding.kind == FindingKind::Gap && finding.relation) {
            relations.insert(*finding.relation);
        }
    }
    return relations;
}

bool isSecurityError(const model::Finding& finding)
{
    return finding.lint && finding.lint->category == model::LintCategory::Security &&
           finding.lint->level == model::LintLevel::Error;
}

/// Lower is worse.
int rankOf(const model::Finding& finding)
{
    if (finding.kind == FindingKind::Leak || finding.kind == FindingKind::Lockout) {
        return 0;
    }
    if (isSecurityError(finding)) {
        return 1;
    }
    return finding.kind == FindingKind::Gap ? 2 : 3;
}

std::string kindText(const model::Finding& finding)
{
    if (finding.lint) {
        const bool isSecurity = finding.lint->category == model::LintCategory::Security;
        const bool isNote = finding.lint->level == model::LintLevel::Info;
        return fmt::format("{} {}", isSecurity ? "Security" : "Performance",
                           isNote ? "note" : model::nameOf(finding.lint->level));
    }
    return nameAsWords(model::nameOf(finding.kind));
}

} // namespace

std::set<const model::MatrixCell*> wideOpenCells(const model::Access& access)
{
    std::set<const model::MatrixCell*> cells;
    if (access.observations.empty()) {
        return cells;
    }
    const std::set<std::string_view> relations = relationsWithoutRule(access);
    for (const model::MatrixCell& cell : access.matrix) {
        if (cell.after.reach == model::Reach::All && cell.operation != Operation::Execute &&
            relations.contains(cell.relation)) {
            cells.insert(&cell);
        }
    }
    return cells;
}

Tone toneOf(const model::Access& access)
{
    if (access.verdict == model::Verdict::Holds) {
        return Tone::Good;
    }
    return access.verdict == model::Verdict::Violated || !wideOpenCells(access).empty() ? Tone::Risk : Tone::Doubt;
}

Tone toneOf(const model::Finding& finding)
{
    if (rankOf(finding) <= 1) {
        return Tone::Risk;
    }
    const bool isWarning = finding.lint && finding.lint->level != model::LintLevel::Info;
    return finding.kind == FindingKind::Gap || isWarning ? Tone::Doubt : Tone::Plain;
}

Deeds accessDeeds(const model::Access& access)
{
    if (access.verdict == model::Verdict::Violated) {
        return violationDeeds(access);
    }
    if (access.verdict == model::Verdict::Holds || access.observations.empty()) {
        return {};
    }
    const std::string seen = visibleExcerpt(access.observations.front(), longestObservation);
    return {{seen, seen}};
}

Remark accessBrief(const model::Access& access)
{
    if (access.verdict == model::Verdict::Holds) {
        return {};
    }
    const Deeds deeds = accessDeeds(access);
    return {std::string(model::nameOf(access.verdict)),
            deeds.empty() ? verdictText(access.verdict) : deeds.front().label, toneOf(access)};
}

std::optional<Remark> worstFinding(const model::Access& access)
{
    const auto worst = std::ranges::min_element(access.findings, {}, rankOf);
    if (worst == access.findings.end() || (worst->kind == FindingKind::Advice && !isSecurityError(*worst)) ||
        opensWith(access.summary, worst->message)) {
        return std::nullopt;
    }
    return Remark{kindText(*worst), visibleExcerpt(worst->message, longestFinding), toneOf(*worst)};
}

std::string findingTitle(const model::Finding& finding)
{
    std::string circumstances = finding.lint ? finding.lint->name : "";
    const std::string operation(finding.operation ? model::nameOf(*finding.operation) : "");
    for (const std::string& part : {finding.persona.value_or(""), operation}) {
        circumstances += (circumstances.empty() || part.empty() ? "" : ", ") + part;
    }
    return visible(kindText(finding) + (finding.relation ? " in " + *finding.relation : "") +
                   (circumstances.empty() ? "" : " (" + circumstances + ')'));
}

std::vector<model::Finding> adviceAmong(const std::vector<model::Finding>& findings)
{
    std::vector<model::Finding> advice;
    std::ranges::copy_if(findings, std::back_inserter(advice),
                         [](const model::Finding& finding) { return finding.kind == FindingKind::Advice; });
    std::ranges::stable_sort(advice, {}, [](const model::Finding& finding) {
        const model::Lint lint = finding.lint.value_or(model::Lint{});
        return std::pair(lint.category, -static_cast<int>(lint.level));
    });
    return advice;
}

std::vector<model::Finding> faultsAndGapsAmong(const std::vector<model::Finding>& findings)
{
    std::vector<model::Finding> rest;
    std::ranges::copy_if(findings, std::back_inserter(rest),
                         [](const model::Finding& finding) { return finding.kind != FindingKind::Advice; });
    return rest;
}

std::string_view provenanceText(model::RuleSource source)
{
    return source == model::RuleSource::Agent
               ? "Proposed by the agent, and unverified. Save it only if it says what you intend."
               : "Drafted from what the policies allow, right or wrong. Save it only if it says what you intend.";
}

} // namespace countersign::report

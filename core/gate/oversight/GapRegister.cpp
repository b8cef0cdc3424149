#include "oversight/GapRegister.h"

#include "access/rules/RulesFile.h"
#include "ledger/StoredActs.h"
#include "model/Text.h"
#include "signing/Digest.h"

#include <algorithm>
#include <utility>

namespace countersign::oversight {
namespace {

using model::Finding;
using model::FindingKind;
using model::Gap;

/// Each gap of a drift repeats its diff, and the ledger's entry for the drift has the whole of it.
constexpr std::size_t longestGapDiff = 16384;

bool isSameFault(const Finding& left, const Finding& right)
{
    return left.kind == right.kind && left.relation == right.relation && left.persona == right.persona &&
           left.operation == right.operation;
}

bool hasSameCause(const Gap& left, const Gap& right)
{
    if (left.target != right.target || left.agent != right.agent || left.finding.relation != right.finding.relation ||
        left.awaitsRule != right.awaitsRule) {
        return false;
    }
    // What is said of a relation without a rule changes with its policies, but the cause stays that it has no rule.
    if (left.awaitsRule && left.finding.relation) {
        return true;
    }
    return isSameFault(left.finding, right.finding) &&
           (left.finding.kind != FindingKind::Gap || left.finding.message == right.finding.message);
}

/// Whether the check finds the fault again, or could not look for it.
bool mayPersist(const Finding& fault, const model::Access& check)
{
    const auto bearsOn = [&](const Finding& found) {
        return isSameFault(found, fault) ||
               (found.kind == FindingKind::Gap && (!found.relation || found.relation == fault.relation));
    };
    return std::ranges::any_of(check.findings, bearsOn) || std::ranges::any_of(check.priorFindings, bearsOn) ||
           (check.verdict == model::Verdict::Unknown && check.findings.empty());
}

std::optional<model::RuleOffer> offerFor(const Finding& finding, const model::Access& access)
{
    const auto offer = std::ranges::find(access.offers, finding.relation.value_or(""), &model::RuleOffer::relation);
    return offer == access.offers.end() || finding.kind != FindingKind::Gap ? std::nullopt : std::optional(*offer);
}

} // namespace

bool GapRegister::Coverage::covers(const Finding& finding) const
{
    return isSound && (!finding.relation || relations.contains(*finding.relation));
}

GapRegister::GapRegister(ledger::Ledger& ledger, os::Executor executor, os::Clock clock)
    : m_clock(std::move(clock))
    , m_gaps(ledger::Reader(ledger.path()).openGaps())
    , m_recorder(ledger, std::move(executor))
{
    if (m_gaps.empty()) {
        return;
    }
    // The approver hears that it is done once the act is on disk, which the closure may never have reached.
    for (const auto& stored : ledger::storedActs(ledger.path())) {
        if (stored.isVerified) {
            closeBy(stored.act, stored.accepted.approver);
        }
    }
}

void GapRegister::noteReview(const std::string& target, const model::RequestId& request, const model::Access& access)
{
    note({.target = target, .kind = model::GapKind::Review, .request = request}, access);
}

void GapRegister::noteDrift(const std::string& target, const std::string& diff, const model::Access& access)
{
    note({.target = target, .kind = model::GapKind::Drift, .diff = model::abbreviate(diff, longestGapDiff)}, access);
}

void GapRegister::noteCheck(const std::string& target, const model::Access& access)
{
    const auto isMended = [&](const Gap& gap) {
        return gap.target == target && gap.finding.kind != FindingKind::Gap && !mayPersist(gap.finding, access);
    };
    if (closeIf(isMended, {.why = model::GapClosure::Mended})) {
        announce();
    }
}

void GapRegister::noteRules(const std::string& target, const access::RulesFile& file, const std::string& approver)
{
    Coverage& coverage = m_coverage[target];
    coverage = {.sha256 = file.sha256, .isSound = file.exists() && !file.mistake && !file.rules.personas.empty()};
    for (const auto& table : file.rules.tables) {
        coverage.relations.insert(table.first.text());
    }
    for (const auto& function : file.rules.functions) {
        coverage.relations.insert(function.first.text());
    }
    bool hasChanged =
        closeIf([&](const Gap& gap) { return gap.target == target && gap.awaitsRule && coverage.covers(gap.finding); },
                {.why = model::GapClosure::Covered, .approver = approver});
    // Otherwise saving one gap's rule would make the offers of all the others stale for good.
    for (Gap& gap : m_gaps) {
        if (gap.target == target && std::exchange(gap.rulesSha256, file.sha256) != file.sha256) {
            hasChanged = true;
        }
    }
    if (hasChanged) {
        announce();
    }
}

bool GapRegister::isOpen(const std::string& id) const
{
    return std::ranges::count(m_gaps, id, &Gap::id) > 0;
}

bool GapRegister::dismiss(const signing::VerifiedAct& act)
{
    return closeBy(act.act(), act.approver());
}

bool GapRegister::closeBy(const model::Act& act, const std::string& approver)
{
    ledger::GapClosed closure;
    if (const auto* dismissal = std::get_if<model::DismissGap>(&act.deed)) {
        closure = {dismissal->gap, model::GapClosure::Dismissed, approver, act.reason};
    } else if (const auto* answering = std::get_if<model::AnswerQuestion>(&act.deed)) {
        closure = {answering->gap, model::GapClosure::Answered, approver, answering->answer};
    }
    const bool wasOpen = closeIf([&](const Gap& gap) { return gap.id == closure.id; }, closure);
    if (wasOpen) {
        announce();
    }
    return wasOpen;
}

void GapRegister::whenRecorded(const std::string& id, std::function<void(bool)> done)
{
    if (const auto underWay = m_underWay.find(id); underWay != m_underWay.end()) {
        underWay->second.waiting.push_back(std::move(done));
    } else {
        m_recorder.post(std::bind_front(std::move(done), !m_unrecorded.contains(id)));
    }
}

std::vector<Gap> GapRegister::gaps() const
{
    return {m_gaps.rbegin(), m_gaps.rend()};
}

std::shared_ptr<void> GapRegister::listen(Listener listener)
{
    return m_listeners.add(std::move(listener));
}

void GapRegister::tick()
{
    for (auto& [id, event] : std::exchange(m_unrecorded, {})) {
        record(id, std::move(event));
    }
}

void GapRegister::note(const Gap& sighting, const model::Access& access)
{
    std::vector<Gap> seen;
    for (const Finding& finding : access.findings) {
        const bool isRaised = finding.kind == FindingKind::Gap ||
                              (sighting.kind == model::GapKind::Drift && finding.kind != FindingKind::Advice);
        if (!isRaised) {
            continue;
        }
        Gap gap = sighting;
        gap.finding = finding;
        gap.offer = offerFor(finding, access);
        gap.rulesSha256 = access.rulesSha256;
        gap.awaitsRule = awaitsRule(gap);
        if (std::ranges::none_of(seen, [&](const Gap& earlier) { return hasSameCause(earlier, gap); })) {
            seen.push_back(gap);
            open(std::move(gap));
        }
    }
    if (!seen.empty()) {
        announce();
    }
}

bool GapRegister::awaitsRule(const Gap& gap) const
{
    if (gap.finding.kind != FindingKind::Gap) {
        return false;
    }
    if (gap.offer || gap.rulesSha256.empty()) {
        return true;
    }
    const auto known = m_coverage.find(gap.target);
    return known != m_coverage.end() && known->second.sha256 == gap.rulesSha256 && !known->second.covers(gap.finding);
}

void GapRegister::open(Gap gap)
{
    gap.lastSeen = m_clock();
    const auto known = std::ranges::find_if(m_gaps, [&](const Gap& other) { return hasSameCause(other, gap); });
    if (known == m_gaps.end()) {
        gap.id = signing::randomRequestId();
        gap.firstSeen = gap.lastSeen;
    } else {
        gap.id = known->id;
        gap.firstSeen = known->firstSeen;
        gap.count = known->count + 1;
        m_gaps.erase(known);
    }
    record(gap.id, ledger::GapOpened{gap});
    m_gaps.push_back(std::move(gap));
}

bool GapRegister::closeIf(const std::function<bool(const Gap&)>& isClosed, const ledger::GapClosed& closure)
{
    for (const Gap& gap : m_gaps) {
        if (isClosed(gap)) {
            const ledger::GapClosed closed{gap.id, closure.why, closure.approver, closure.reason};
            if (gap.kind == model::GapKind::Question) {
                m_ending[gap.id] = {gap, closed};
            }
            record(gap.id, closed);
        }
    }
    return std::erase_if(m_gaps, isClosed) > 0;
}

/// A gap's last event holds all of it, so only that one is ever worth another try.
void GapRegister::record(const std::string& id, ledger::Event event)
{
    m_unrecorded.erase(id);
    ++m_underWay[id].events;
    auto continuation = [this, id, event](const ledger::Failure& failure) {
        if (--m_underWay[id].events > 0) {
            return;
        }
        const auto waiting = std::move(m_underWay[id].waiting);
        m_underWay.erase(id);
        if (failure) {
            m_unrecorded.emplace(id, event);
        } else {
            m_ending.erase(id);
        }
        for (const auto& done : waiting) {
            done(!failure);
        }
    };
    m_recorder.append(std::move(event), std::move(continuation));
}

void GapRegister::announce() const
{
    m_listeners.tell(m_gaps.size());
}

} // namespace countersign::oversight

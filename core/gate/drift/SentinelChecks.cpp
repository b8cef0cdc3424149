#include "access/Check.h"
#include "catalog/Loader.h"
#include "drift/Sentinel.h"
#include "model/Names.h"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

namespace countersign::drift {
namespace {

constexpr auto longestGivingWay = std::chrono::seconds(60);
constexpr auto checkRetryInterval = std::chrono::minutes(5);

/// What stays the same from one check to the next, as a witness and its wording may not.
std::string identityOf(const model::Finding& finding)
{
    return fmt::format("{}\n{}\n{}\n{}", model::nameOf(finding.kind), finding.relation.value_or(finding.message),
                       finding.persona.value_or(""), finding.operation ? model::nameOf(*finding.operation) : "");
}

model::Access withoutRules()
{
    return {.summary = "the target has no access rules",
            .findings = {
                {.kind = model::FindingKind::Gap,
                 .message =
                     "The schema changed around the gate, and the target has no access rules to check it against."}}};
}

/// `found` as the verdict on a change, to which the known faults are prior.
model::Access newsIn(model::Access found, const std::set<std::string>& known)
{
    using model::FindingKind;
    const bool wasTried = !found.matrix.empty();
    for (auto& finding : std::exchange(found.findings, {})) {
        if (finding.kind != FindingKind::Advice) {
            const bool isPrior = wasTried && known.contains(identityOf(finding));
            (isPrior ? found.priorFindings : found.findings).push_back(std::move(finding));
        }
    }
    const auto isFault = [](const model::Finding& finding) { return finding.kind != FindingKind::Gap; };
    if (wasTried && std::ranges::none_of(found.findings, isFault)) {
        found.verdict = found.findings.empty() ? model::Verdict::Holds : model::Verdict::Unknown;
        found.summary = found.findings.empty() ? "nothing has newly broken" : "some of it could not be verified";
    }
    found.matrix.clear();
    return found;
}

} // namespace

void Sentinel::check(twin::Twin& twin, const std::stop_token& stop)
{
    const bool hasDrifted = !m_baseline.drift.empty();
    if (!m_rules->exists()) {
        if (hasDrifted) {
            report(withoutRules(), true);
        }
        return;
    }
    const bool hasOtherRules = m_baseline.rulesSha256.value_or(m_rules->sha256) != m_rules->sha256;
    const bool raises = hasDrifted || hasOtherRules || m_owesFindings;
    // Otherwise it only learns what stands after a change that was reviewed, so that later drift is not blamed for it.
    if ((!raises && m_baseline.checkedFingerprint == m_baseline.fingerprint) || Clock::now() < m_nextAttempt) {
        return;
    }
    m_givingWaySince = raises ? m_givingWaySince.value_or(Clock::now()) : Clock::now();
    const auto found = tryTarget(twin, Clock::now() - *m_givingWaySince < longestGivingWay, stop);
    if (!found) {
        return;
    }
    // The twin may have had a later schema, whose faults must not pass for known ones.
    bool isOvertaken = false;
    m_options.read(
        [&](postgres::Backend& target) { isOvertaken = catalog::fingerprint(target) != m_baseline.fingerprint; });
    if (!isOvertaken || Clock::now() - *m_givingWaySince >= longestGivingWay) {
        report(*found, raises);
        m_givingWaySince.reset();
    }
}

std::optional<model::Access> Sentinel::tryTarget(twin::Twin& twin, bool mayGiveWay, const std::stop_token& stop)
{
    auto source = mayGiveWay ? m_options.rightOfWay->borrow() : std::stop_source();
    if (!source) {
        return std::nullopt;
    }
    const std::stop_callback relay(stop, [&source] { source->request_stop(); });
    auto found = access::checkTarget(*m_rules, twin, source->get_token());
    return source->stop_requested() ? std::nullopt : std::optional(std::move(found));
}

void Sentinel::report(const model::Access& found, bool raises)
{
    const bool wasTried = !found.matrix.empty() || found.verdict != model::Verdict::Unknown;
    Report made{.diff = std::exchange(m_baseline.drift, {})};
    if (raises && (wasTried || !made.diff.empty())) {
        made.news = newsIn(found, m_baseline.faults);
    }
    m_owesFindings = !wasTried && (m_owesFindings || !made.diff.empty());
    if (wasTried) {
        made.whole = found;
        m_baseline.faults.clear();
        std::ranges::transform(found.findings, std::inserter(m_baseline.faults, m_baseline.faults.end()), identityOf);
        m_baseline.rulesSha256 = m_rules->sha256;
        m_baseline.checkedFingerprint = m_baseline.fingerprint;
    } else {
        m_nextAttempt = Clock::now() + checkRetryInterval;
    }
    m_isUnsaved = m_isUnsaved || wasTried || !made.diff.empty();
    m_options.checked(std::move(made));
}

} // namespace countersign::drift

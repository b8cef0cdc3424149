#include "access/Check.h"
#include "catalog/Loader.h"
#include "drift/Sentinel.h"

#include <utility>

namespace countersign::drift {
namespace {

constexpr auto longestGivingWay = std::chrono::seconds(60);
constexpr auto checkRetryInterval = std::chrono::minutes(5);

model::Access withoutRules()
{
    return {.summary = "the target has no access rules",
            .findings = {
                {.kind = model::FindingKind::Gap,
                 .message =
                     "The schema changed around the gate, and the target has no access rules to check it against."}}};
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
    // Otherwise the change seems to have been reviewed, and only faults that nobody signed for are raised.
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
        made.news = m_baseline.faults.newsIn(found);
    } else if (wasTried && m_baseline.rulesSha256) {
        made.news = m_baseline.faults.faultsNewIn(found);
    }
    m_owesFindings = !wasTried && (m_owesFindings || !made.diff.empty());
    if (wasTried) {
        made.whole = found;
        m_baseline.faults = {};
        m_baseline.faults.learn(found);
        m_baseline.rulesSha256 = m_rules->sha256;
        m_baseline.checkedFingerprint = m_baseline.fingerprint;
    } else {
        m_nextAttempt = Clock::now() + checkRetryInterval;
    }
    m_isUnsaved = m_isUnsaved || wasTried || !made.diff.empty();
    m_options.checked(std::move(made));
}

} // namespace countersign::drift

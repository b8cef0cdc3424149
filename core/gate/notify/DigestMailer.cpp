#include "notify/DigestMailer.h"

#include "model/Timestamp.h"
#include "notify/Smtp.h"
#include "oversight/Digest.h"
#include "report/DigestText.h"
#include "signing/Digest.h"

#include <spdlog/spdlog.h>

#include <algorithm>

namespace countersign::notify {
namespace {

constexpr std::chrono::seconds firstPause{30};
constexpr std::chrono::seconds longestPause{3600};

std::chrono::sys_days dayOf(os::Time time)
{
    return std::chrono::floor<std::chrono::days>(time);
}

/// The last moment, up to `now`, at which the clock read that time of day.
os::Time lastDue(os::Time now, std::chrono::minutes timeOfDay)
{
    return dayOf(now - timeOfDay) + timeOfDay;
}

Mail mailOf(const model::Digest& digest, os::Time due, const std::string& gate)
{
    const std::string time = model::formatTime(due);
    const std::string day = time.substr(0, time.find('T'));
    // The same for every attempt, so that a mailbox can drop the copy if the server's answer was lost.
    return {.id = fmt::format("digest.{}.{}", day, signing::sha256Hex(gate).substr(0, 16)),
            .subject = fmt::format("Countersign {}: {}", day, report::digestSummary(digest)),
            .date = digest.until,
            .body = report::renderDigestMail(digest, gate)};
}

} // namespace

DigestMailer::DigestMailer(ledger::Ledger& ledger, std::string gate, OpenGaps openGaps, os::Clock clock)
    : m_ledger(ledger)
    , m_gate(std::move(gate))
    , m_openGaps(std::move(openGaps))
    , m_clock(std::move(clock))
    , m_last(ledger::Reader(ledger.path()).lastDigest())
{
}

DigestMailer::~DigestMailer()
{
    m_stop.request_stop();
}

void DigestMailer::configure(std::optional<config::DigestMail> route)
{
    m_route = std::move(route);
    m_pause = {};
    m_nextAttempt = {};
}

void DigestMailer::tick()
{
    const os::Time now = m_clock();
    if (isSending()) {
        if (m_attempt.wait_for(std::chrono::seconds(0)) == std::future_status::ready) {
            finishAttempt(now);
        }
    } else if (m_route && now >= m_nextAttempt) {
        const os::Time due = lastDue(now, m_route->at);
        if (!m_last || dayOf(due) > dayOf(m_last->due)) {
            startAttempt(*m_route, due, now);
        }
    }
}

void DigestMailer::startAttempt(const config::DigestMail& route, os::Time due, os::Time now)
{
    ledger::DigestSent sending{due, m_last ? m_last->until : due - oversight::usualDigestPeriod, now, route.to};
    const auto attempt = std::make_shared<std::packaged_task<ledger::DigestSent()>>(
        [this, route, sending, gaps = m_openGaps()]() mutable {
            send(route, sending, std::move(gaps));
            return sending;
        });
    m_attempt = attempt->get_future();
    m_thread.post([attempt] { (*attempt)(); });
}

void DigestMailer::finishAttempt(os::Time now)
{
    try {
        m_last = m_attempt.get();
        m_pause = {};
        spdlog::info("Mailed the digest");
    } catch (const std::exception& error) {
        m_pause = std::clamp(m_pause * 2, firstPause, longestPause);
        m_nextAttempt = now + m_pause;
        spdlog::error("Could not mail the digest, and will try again in {} s: {}", m_pause.count(), error.what());
    }
}

void DigestMailer::send(const config::DigestMail& route, const ledger::DigestSent& sending,
                        std::vector<model::Gap> gaps) const
{
    const auto digest =
        oversight::compileDigest(ledger::Reader(m_ledger.path()), std::move(gaps), sending.since, sending.until);
    sendMail(route, mailOf(digest, sending.due, m_gate), m_stop.get_token());
    // Recorded from here, since a gate that is stopping ticks no more.
    m_ledger.append(sending, [](const ledger::Failure& failure) {
        if (failure) {
            spdlog::error("cannot record that the digest was mailed: {}", *failure);
        }
    });
}

} // namespace countersign::notify

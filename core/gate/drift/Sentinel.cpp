#include "drift/Sentinel.h"

#include "catalog/Loader.h"
#include "review/Review.h"

#include <spdlog/spdlog.h>

#include <utility>

namespace countersign::drift {
namespace {

constexpr auto lookInterval = std::chrono::seconds(2);
/// A migration is many transactions, and is reported as one change if it pauses for less than this.
constexpr auto settlingInterval = std::chrono::seconds(1);
constexpr auto longestSettling = std::chrono::seconds(30);

} // namespace

Sentinel::Sentinel(Options options, Means means)
    : m_options(std::move(options))
    , m_means(std::move(means))
    , m_thread([this](const std::stop_token& stop) { watch(stop); })
{
}

void Sentinel::configure(Means means)
{
    const std::lock_guard lock(m_mutex);
    m_means = std::move(means);
}

void Sentinel::awaitFirstLook(Clock::time_point deadline)
{
    std::unique_lock lock(m_mutex);
    m_changed.wait_until(lock, deadline, [this] { return m_hasLooked; });
}

void Sentinel::hurry()
{
    const std::lock_guard lock(m_mutex);
    m_isHurried = true;
    m_changed.notify_all();
}

void Sentinel::runStarted(const signing::RequestDocument& document)
{
    const std::lock_guard lock(m_mutex);
    m_runs.try_emplace(document.request().id, Run{document});
}

void Sentinel::runEnded(const model::RequestId& id)
{
    const std::lock_guard lock(m_mutex);
    if (const auto run = m_runs.find(id); run != m_runs.end()) {
        run->second.hasEnded = true;
        m_isHurried = true;
        m_changed.notify_all();
    }
}

void Sentinel::watch(const std::stop_token& stop)
{
    m_baseline = loadBaseline(m_options.baselineFile, m_options.identity);
    std::unique_lock lock(m_mutex);
    while (!stop.stop_requested()) {
        const auto means = m_means;
        const bool isHurried = std::exchange(m_isHurried, false);
        lock.unlock();
        try {
            makeRound(means, isHurried, stop);
            m_trouble.clear();
        } catch (const std::exception& error) {
            if (std::exchange(m_trouble, error.what()) != error.what()) {
                spdlog::warn("Target {}: cannot watch its schema: {}", m_options.target, m_trouble);
            }
        }
        lock.lock();
        m_hasLooked = true;
        m_changed.notify_all();
        m_changed.wait_for(lock, stop, m_movingSince ? settlingInterval : lookInterval, [this] { return m_isHurried; });
    }
}

void Sentinel::makeRound(const Means& means, bool isHurried, const std::stop_token& stop)
{
    if (auto rules = review::rulesAt(means.accessRules); !m_rules || m_rules->sha256 != rules.sha256) {
        m_options.rulesRead(m_rules.emplace(std::move(rules)));
        m_nextAttempt = {};
    }
    m_options.read([&](postgres::Backend& target) { look(target, isHurried); });
    // What hurried it is a request, which may want the twin next.
    if (!m_movingSince && (!isHurried || !m_baseline.drift.empty())) {
        check(*means.twin, stop);
    }
    if (m_isUnsaved) {
        saveBaseline(m_options.baselineFile, m_baseline);
        m_isUnsaved = false;
    }
}

void Sentinel::look(postgres::Backend& target, bool isHurried)
{
    const auto runs = currentRuns();
    auto fingerprint = catalog::fingerprint(target);
    if (fingerprint != m_baseline.fingerprint) {
        if (!(hasSettled(fingerprint) || isHurried) || !catchUp(target, runs)) {
            return;
        }
        m_baseline.fingerprint = std::move(fingerprint);
        m_isUnsaved = true;
        m_nextAttempt = {};
    }
    m_movingSince.reset();
    const std::lock_guard lock(m_mutex);
    for (const auto& [id, run] : runs) {
        if (run.hasEnded) {
            m_runs.erase(id);
        }
    }
}

bool Sentinel::hasSettled(const std::string& fingerprint)
{
    m_movingSince = m_movingSince.value_or(Clock::now());
    return std::exchange(m_lastFingerprint, fingerprint) == fingerprint ||
           Clock::now() - *m_movingSince > longestSettling;
}

bool Sentinel::catchUp(postgres::Backend& target, const Runs& runs)
{
    const auto own = changesOf(runs);
    if (own.isUnsettled()) {
        return false;
    }
    // The picture comes first, so that a change between the two is reported twice rather than never.
    auto picture = schema::takePicture(target);
    if (m_baseline.picture) {
        const auto diff = schema::diffSince(*m_baseline.picture, target, own.statements());
        const bool mayHoldHalfARun = own.count() > 0 && catalog::fingerprint(target) != m_lastFingerprint;
        if (mayHoldHalfARun || changesOf(currentRuns()).count() != own.count()) {
            return false;
        }
        account(diff, own);
    }
    m_baseline.picture = std::move(picture);
    return true;
}

void Sentinel::account(const schema::Diff& diff, const OwnChanges& own)
{
    for (const auto& verdict : own.verdicts()) {
        m_baseline.faults.learn(verdict);
    }
    bool hasDrifted = false;
    for (const auto& change : diff.changes) {
        if (!own.explains(change)) {
            m_baseline.faults.suspect(change);
            hasDrifted = true;
        }
    }
    if (hasDrifted) {
        m_baseline.drift += diff.text;
    }
}

Sentinel::Runs Sentinel::currentRuns()
{
    const std::lock_guard lock(m_mutex);
    return m_runs;
}

OwnChanges Sentinel::changesOf(const Runs& runs)
{
    OwnChanges own;
    for (const auto& [id, run] : runs) {
        own.add(run.document.request(), run.hasEnded);
    }
    return own;
}

} // namespace countersign::drift

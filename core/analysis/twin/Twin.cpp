#include "twin/Twin.h"

#include "twin/CloneParts.h"

#include <fmt/format.h>

#include <condition_variable>
#include <future>

namespace countersign::twin {
namespace {

using SteadyClock = std::chrono::steady_clock;

constexpr auto checkInterval = std::chrono::seconds(5);
constexpr auto retryInterval = std::chrono::seconds(60);
/// A schema that never rests may keep the twin building for about a tenth of the time.
constexpr int restPerWork = 10;

Unavailable unavailable(std::string_view why)
{
    return {fmt::format("The twin is not available: {}.", why)};
}

} // namespace

/// Keeps the template current on a thread of its own, and hands out turns. Only that thread replaces the cluster and
/// the template, and only while it has the turn.
class Twin::Keeper {
public:
    explicit Keeper(Options options)
        : m_options(std::move(options))
    {
        if (m_options.isEnabled) {
            m_thread = std::jthread([this](const std::stop_token& stop) { keep(stop); });
        }
    }

    CloneResult clone(CloneRequest request, const std::stop_token& stop)
    {
        if (!m_options.isEnabled) {
            return unavailable("it is switched off. Remove `twin = false` from the target's configuration");
        }
        const auto deadline = SteadyClock::now() + request.patience;
        // The second attempt follows a crash that had gone unnoticed.
        for (bool isRetry = false;; isRetry = true) {
            auto taken = takeTurn(isRetry ? "" : request.fingerprint, deadline, stop);
            if (auto* const refusal = std::get_if<Unavailable>(&taken)) {
                return std::move(*refusal);
            }
            const auto& turn = std::get<std::shared_ptr<Turn>>(taken);
            if (request.role.empty()) {
                request.role = turn->source().blueprint().login;
            }
            try {
                if (!canActAs(turn->source().cluster(), request.role)) {
                    return unavailable(fmt::format("it cannot act as the role {}", request.role));
                }
                return Clone(std::make_unique<Clone::Parts>(
                    turn, request, Watchdog::Limits{request.lifetime, m_options.diskBytes, stop}));
            } catch (const std::runtime_error& error) {
                if (isRetry || turn->source().cluster().isSound()) {
                    return unavailable(error.what());
                }
            }
        }
    }

    void retire(Clone clone)
    {
        std::future<void> earlier;
        const std::lock_guard lock(m_mutex);
        if (m_turn.use_count() == 1) {
            // The turn is no longer this thread's, or its next review would share it.
            m_holder = std::thread::id();
            earlier = std::exchange(m_retiring, std::async(std::launch::async, [used = std::move(clone)]() mutable {
                                        const auto dropped = std::move(used);
                                    }));
        }
    }

    void refresh()
    {
        const std::lock_guard lock(m_mutex);
        ++m_checksAsked;
        m_changed.notify_all();
    }

private:
    static bool canActAs(Cluster& cluster, const std::string& role)
    {
        return !role.starts_with(ownRolePrefix) && !role.starts_with("pg_") &&
               !cluster.query("SELECT FROM pg_roles WHERE rolname = $1", {role}).rows.empty();
    }

    std::variant<std::shared_ptr<Turn>, Unavailable>
    takeTurn(const std::string& fingerprint, SteadyClock::time_point deadline, const std::stop_token& stop)
    {
        std::unique_lock lock(m_mutex);
        if (m_holder == std::this_thread::get_id()) {
            return m_turn.lock();
        }
        const auto await = [&](const auto& isReady) { return m_changed.wait_until(lock, stop, deadline, isReady); };
        if (!m_template || m_template->blueprint().fingerprint != fingerprint || m_cluster->isSpoiled()) {
            const auto check = ++m_checksAsked;
            m_changed.notify_all();
            if (!await([&] { return m_checksDone >= check; })) {
                return unavailable("it is still being built. Send the statement again in a moment");
            }
            if (m_trouble) {
                return unavailable(*m_trouble);
            }
        }
        if (!await([this] { return !m_holder && !m_isKeeperWaiting; })) {
            return unavailable("it is busy with other reviews. Send the statement again in a moment");
        }
        if (!m_template) {
            return unavailable(m_trouble.value_or("it could not be built"));
        }
        auto turn = std::make_shared<Turn>(*m_template, [this] { releaseTurn(); });
        m_holder = std::this_thread::get_id();
        m_turn = turn;
        return turn;
    }

    void releaseTurn()
    {
        const std::lock_guard lock(m_mutex);
        m_holder.reset();
        if (m_cluster->isSpoiled()) {
            ++m_checksAsked;
        }
        m_changed.notify_all();
    }

    void keep(const std::stop_token& stop)
    {
        std::unique_lock lock(m_mutex);
        while (!stop.stop_requested()) {
            const auto check = m_checksAsked;
            const auto start = SteadyClock::now();
            lock.unlock();
            const auto trouble = tryUpdate(stop);
            if (trouble && trouble != m_trouble && !stop.stop_requested()) {
                report(unavailable(*trouble).note);
            }
            lock.lock();
            m_trouble = trouble;
            m_checksDone = check;
            if (m_holder == std::this_thread::get_id()) {
                m_holder.reset();
            }
            m_changed.notify_all();
            const auto rest = std::max<SteadyClock::duration>(trouble ? retryInterval : checkInterval,
                                                              (SteadyClock::now() - start) * restPerWork);
            m_changed.wait_for(lock, stop, rest, [&] { return m_checksAsked > check; });
        }
        // Otherwise the copy that is under way would be waited for.
        if (m_cluster) {
            m_cluster->shutDown();
        }
    }

    std::optional<std::string> tryUpdate(const std::stop_token& stop)
    {
        try {
            const bool isUsable = m_template && m_cluster->isSound();
            if (auto blueprint = readBlueprint(m_options, isUsable ? m_template->blueprint().fingerprint : "", stop)) {
                rebuild(std::move(*blueprint), stop);
            }
            return std::nullopt;
        } catch (const std::exception& error) {
            return error.what();
        }
    }

    void rebuild(Blueprint blueprint, const std::stop_token& stop)
    {
        std::unique_lock lock(m_mutex);
        m_isKeeperWaiting = true;
        m_changed.wait(lock, stop, [this] { return !m_holder; });
        m_isKeeperWaiting = false;
        if (stop.stop_requested()) {
            return;
        }
        m_holder = std::this_thread::get_id();
        auto outdated = std::move(m_template);
        lock.unlock();

        // A build that failed may have left anything behind.
        const bool keepsCluster = outdated && m_cluster->isSound() && m_cluster->programs() == blueprint.programs;
        outdated.reset();
        if (!keepsCluster) {
            m_cluster.reset();
            m_cluster = std::make_unique<Cluster>(m_options.stateDir, blueprint.programs, stop);
        }
        auto built = std::make_unique<Template>(*m_cluster, std::move(blueprint), stop);
        auto missing = built->restored().missing;
        std::erase_if(missing, [](const Missing& lack) { return lack.hasStandIn; });
        report("The twin is ready in " + m_cluster->dataFolder().string());
        if (!missing.empty()) {
            report(fmt::format("The twin lacks {} of the target's objects, first {}", missing.size(),
                               missing.front().describe()));
        }
        lock.lock();
        m_template = std::move(built);
    }

    void report(const std::string& news) const
    {
        if (m_options.report) {
            m_options.report(news);
        }
    }

    const Options m_options;
    std::mutex m_mutex;
    std::condition_variable_any m_changed;
    std::unique_ptr<Cluster> m_cluster;
    std::unique_ptr<Template> m_template;
    std::optional<std::string> m_trouble;
    std::uint64_t m_checksAsked = 0;
    std::uint64_t m_checksDone = 0;
    std::optional<std::thread::id> m_holder;
    std::weak_ptr<Turn> m_turn;
    bool m_isKeeperWaiting = false;
    std::future<void> m_retiring;
    std::jthread m_thread;
};

Twin::Twin(Options options)
    : m_keeper(std::make_unique<Keeper>(std::move(options)))
{
}

Twin::~Twin() = default;

CloneResult Twin::clone(const CloneRequest& request, const std::stop_token& stop)
{
    return m_keeper->clone(request, stop);
}

void Twin::retire(Clone clone)
{
    m_keeper->retire(std::move(clone));
}

void Twin::refresh()
{
    m_keeper->refresh();
}

} // namespace countersign::twin

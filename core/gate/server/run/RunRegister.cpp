#include "server/run/RunRegister.h"

#include "server/Services.h"
#include "server/run/RunClone.h"
#include "session/run/MigrationRun.h"

#include <fmt/core.h>

#include <utility>

namespace countersign::server {
namespace {

constexpr std::size_t mostRehearsalsOfOneAgent = 2;

} // namespace

RunRegister::RunRegister(Services& services)
    : m_services(services)
{
}

void RunRegister::open(const std::shared_ptr<session::MigrationRun>& run, const session::Terms& terms,
                       std::function<void(session::Trouble)> ready)
{
    if (auto why = whyNoRoom(terms.agent.name)) {
        return ready(std::move(why));
    }
    m_entries.push_back(std::make_shared<Entry>(
        Entry{.run = run, .agent = terms.agent.name, .target = terms.target.name, .ready = std::move(ready)}));
    startClone(m_entries.back(), run->rehearsalEnd());
}

session::Trouble RunRegister::whyNoRoom(const std::string& agent) const
{
    std::size_t all = 0;
    std::size_t own = 0;
    for (const auto& entry : m_entries) {
        if (const auto run = entry->run.lock(); run && run->transcript()) {
            ++all;
            own += entry->agent == agent ? 1U : 0U;
        }
    }
    if (all < Workers::mostToolRehearsals && own < mostRehearsalsOfOneAgent) {
        return std::nullopt;
    }
    return fmt::format("The gate rehearses {} tools at a time, and {} for each agent. Try again in a moment.",
                       Workers::mostToolRehearsals, mostRehearsalsOfOneAgent);
}

void RunRegister::startClone(const std::shared_ptr<Entry>& entry, const std::stop_token& stop)
{
    const auto& configured = m_services.config.targets.at(entry->target);
    const auto connections = m_services.targets.at(entry->target).connections;
    // The rehearsal has a twin of its own, which connects to the target.
    const auto place = connections->budget().tryTake(ConnectionBudget::Use::Agent);
    if (!place) {
        m_services.networkThread([entry, shortage = connections->budget().describeShortage()] {
            if (const auto waiting = std::exchange(entry->ready, {})) {
                waiting(fmt::format("A rehearsal needs one more connection, and {}.", shortage));
            }
        });
        return;
    }
    const twin::Options options{.targetUrl = configured.url,
                                .applicationName = connections->applicationName(),
                                .stateDir = m_services.config.stateDir,
                                .programs = configured.postgresBin.value_or(""),
                                .isEnabled = configured.hasTwin};
    m_services.workers.rehearsing.post([this, entry, options, connections, place, stop,
                                        post = m_services.networkThread] {
        const auto ready = [&](const ReadyClone& clone) { post([this, entry, clone] { adoptClone(*entry, clone); }); };
        const auto trouble = stop.stop_requested() ? std::nullopt : keepRunClone(options, *connections, ready, stop);
        post([entry, trouble] {
            entry->clone.reset();
            if (const auto waiting = std::exchange(entry->ready, {})) {
                waiting(trouble.value_or("The run has ended."));
            } else if (const auto run = entry->run.lock(); run && run->transcript() && trouble) {
                run->fail(*trouble);
            }
        });
    });
}

void RunRegister::adoptClone(Entry& entry, const ReadyClone& clone)
{
    const auto connections = std::make_shared<OwnConnections>(clone.url);
    entry.clone = std::make_shared<Target>(Target{
        clone.url, connections,
        std::make_shared<CatalogCache>(connections, m_services.workers.watching.executor(), m_services.networkThread)});
    if (const auto run = entry.run.lock()) {
        run->setHomeSchema(clone.homeSchema);
    }
    std::exchange(entry.ready, {})(std::nullopt);
}

session::Trouble RunRegister::whyLapsed(const model::RequestId& id)
{
    return m_services.queue.whyLapsed(id);
}

void RunRegister::finish(const model::RequestId& id, model::Outcome outcome, os::Job recorded)
{
    m_services.queue.finish(id, std::move(outcome), std::move(recorded));
}

std::optional<RunRoute> RunRegister::route(const std::string& agent, const std::string& database) const
{
    for (const auto& entry : m_entries) {
        const auto run = entry->run.lock();
        if (!run || entry->agent != agent) {
            continue;
        }
        const auto status = run->status();
        if (database == status.rehearsalDatabase && run->transcript() && entry->clone) {
            return RunRoute{entry->target, {run, true}, entry->clone};
        }
        if (database == status.runDatabase && run->approved()) {
            return RunRoute{entry->target, {run, false}};
        }
    }
    return std::nullopt;
}

void RunRegister::reconfigure()
{
    for (const auto& entry : m_entries) {
        if (entry->clone) {
            entry->clone->catalog->invalidate(true);
        }
    }
}

void RunRegister::tick()
{
    std::erase_if(m_entries, [](const auto& entry) { return entry->run.expired(); });
    for (const auto& entry : m_entries) {
        if (const auto run = entry->run.lock(); run && run->approved()) {
            run->approved()->checkApproval();
        }
    }
}

} // namespace countersign::server

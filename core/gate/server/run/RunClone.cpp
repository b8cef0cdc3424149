#include "server/run/RunClone.h"

#include "embedded/server.h"
#include "postgres/Url.h"
#include "server/run/HistoryRows.h"
#include "wire/Startup.h"

#include <fmt/core.h>

#include <condition_variable>

namespace countersign::server {
namespace {

constexpr auto runClonePatience = std::chrono::minutes(2);
constexpr auto runCloneLifetime = std::chrono::minutes(5);
constexpr auto cutOffCheckInterval = std::chrono::milliseconds(100);

struct TargetState {
    wire::Parameters settings;
    std::string role;
    std::string homeSchema;
    std::vector<HistoryRows> history;
};

TargetState readTargetState(OwnConnections& connections)
{
    TargetState state;
    connections.read([&](postgres::Backend& target) {
        const auto identity = target.query("SELECT current_user, current_schema").rows.at(0);
        state.role = identity.at(0).value_or("");
        state.homeSchema = identity.at(1).value_or("");
        for (const auto& row : target.query(embedded::server::meaningSettings).rows) {
            state.settings.emplace_back(row.at(0).value_or(""), row.at(1).value_or(""));
        }
        state.history = readHistory(target, state.homeSchema);
    });
    return state;
}

std::optional<std::string> awaitCutOff(const twin::Clone& clone, const std::stop_token& stop)
{
    std::mutex mutex;
    std::condition_variable_any pause;
    std::unique_lock lock(mutex);
    while (!pause.wait_for(lock, stop, cutOffCheckInterval, [&] { return stop.stop_requested(); })) {
        if (const auto reason = clone.cutOffReason()) {
            return fmt::format("The clone was cut off: {}.", *reason);
        }
    }
    return std::nullopt;
}

} // namespace

std::optional<std::string> keepRunClone(const twin::Options& options, OwnConnections& target,
                                        const std::function<void(ReadyClone)>& ready, const std::stop_token& stop)
{
    try {
        twin::Twin twin(options);
        const auto state = readTargetState(target);
        auto cloned =
            twin.clone({.role = state.role, .patience = runClonePatience, .lifetime = runCloneLifetime}, stop);
        if (const auto* refusal = std::get_if<twin::Unavailable>(&cloned)) {
            return refusal->note;
        }
        auto& clone = std::get<twin::Clone>(cloned);
        writeHistory(clone.backend(), state.history);

        ready(
            {postgres::withOptions(clone.url(), {{"options", wire::formatOptions(state.settings)}}), state.homeSchema});
        return awaitCutOff(clone, stop);
    } catch (const std::exception& error) {
        return fmt::format("The clone could not be given the tools' history: {}.", error.what());
    }
}

} // namespace countersign::server

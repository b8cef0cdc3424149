#include "doctor/Subject.h"

#include "config/Inventory.h"
#include "control/Client.h"
#include "hosting/Role.h"
#include "postgres/Connection.h"
#include "twin/Readiness.h"

#include <fmt/format.h>

namespace countersign::doctor {
namespace {

constexpr const char* applicationName = "countersign doctor";

template <typename Inquiry>
auto orDoubt(const Inquiry& inquiry) -> std::variant<decltype(inquiry()), Doubt>
{
    try {
        return inquiry();
    } catch (const std::runtime_error& error) {
        return Doubt{error.what()};
    }
}

Subject askGate(const std::filesystem::path& socket)
{
    control::Client gate(socket);
    const control::GateInfo info = gate.hello();
    if (!info.describesInstallation) {
        throw control::ClientError(
            fmt::format("the gate at {} is older than this program; restart it", socket.string()));
    }
    Subject subject{fmt::format("Examined the gate at {}.", socket.string()), gate.installation(), info.approvers};
    for (const model::TargetAddress& target : subject.installation.targets) {
        subject.health.emplace(target.name, orDoubt([&] { return gate.examineTarget(target.name); }));
    }
    return subject;
}

model::TargetHealth examineDirectly(const config::Target& target, const std::stop_token& stop)
{
    postgres::Connection connection(target.url, applicationName);
    connection.executeScript("SET statement_timeout = '30s'");
    twin::Twin twin({.targetUrl = target.url,
                     .applicationName = applicationName,
                     .programs = target.postgresBin.value_or(""),
                     .isEnabled = target.hasTwin});
    twin::Readiness readiness = twin::tryOut(twin, stop);
    return {hosting::powersOfLogin(connection), hosting::hasSupabaseRoles(connection),
            hosting::admitsAnyone(target.url, applicationName), readiness.isReady, std::move(readiness.note)};
}

Subject readSubject(const std::filesystem::path& file, const config::Config& config, const std::stop_token& stop)
{
    Subject subject{fmt::format("No gate answered, so this is what {} says.", file.string()),
                    config::inventoryOf(file, config),
                    orDoubt([&] { return signing::loadAllowedSigners(config.approvers); })};
    for (const auto& entry : config.targets) {
        subject.health.emplace(entry.first, orDoubt([&] { return examineDirectly(entry.second, stop); }));
    }
    return subject;
}

} // namespace

std::variant<Subject, Doubt> findSubject(const Whereabouts& whereabouts, const std::stop_token& stop)
{
    const auto loaded = orDoubt([&] { return config::load(whereabouts.configFile); });
    const auto* config = std::get_if<config::Config>(&loaded);
    const auto& socket = config != nullptr && whereabouts.followsConfig ? config->controlSocket : whereabouts.socket;
    auto answer = orDoubt([&] { return askGate(socket); });
    if (std::holds_alternative<Subject>(answer)) {
        return answer;
    }
    if (config != nullptr) {
        return readSubject(whereabouts.configFile, *config, stop);
    }
    return Doubt{fmt::format("No gate answered ({}), and its configuration is of no help ({}).",
                             std::get<Doubt>(answer).reason, std::get<Doubt>(loaded).reason)};
}

} // namespace countersign::doctor

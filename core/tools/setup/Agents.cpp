#include "setup/Agents.h"

#include "os/Files.h"
#include "os/Random.h"
#include "postgres/Url.h"
#include "setup/ConfigFile.h"
#include "setup/Error.h"
#include "setup/Tables.h"
#include "wire/Verifier.h"

#include <fmt/core.h>

namespace countersign::setup {
namespace {

/// Where a client on this machine reaches a gate that listens on `address`.
std::string reachableAddress(const std::string& address)
{
    if (address == "0.0.0.0") {
        return "127.0.0.1";
    }
    return address == "::" ? "::1" : address;
}

} // namespace

NewAgent::NewAgent(std::string name, std::vector<std::string> targets)
    : m_name(std::move(name))
    , m_targets(std::move(targets))
    , m_password(os::randomHex(16))
{
    requirePlainName("agent", m_name);
}

std::string NewAgent::toToml() const
{
    return fmt::format("\n[agents.{}]\nverifier = {}\ntargets = {}\n", m_name,
                       tomlString(wire::Verifier::fromPassword(m_password).toString()), tomlList(m_targets));
}

std::vector<std::string> NewAgent::urls(const config::Config& config) const
{
    postgres::ConnectionOptions options = {{"user", m_name},
                                           {"password", m_password},
                                           {"host", reachableAddress(config.listen.address)},
                                           {"port", std::to_string(config.listen.port)}};
    if (config.tls) {
        options["sslmode"] = "require";
    }
    std::vector<std::string> urls;
    for (const auto& target : m_targets) {
        options["dbname"] = target;
        urls.push_back(postgres::toUrl(options));
    }
    return urls;
}

std::vector<std::string> addAgent(const std::filesystem::path& configFile, const std::string& name,
                                  std::vector<std::string> targets)
{
    const EditLock lock(configFile);
    const auto config = config::load(configFile);
    if (config.agents.contains(name)) {
        throw Error(fmt::format("there is already an agent `{}`. To give it a new password, remove it first", name));
    }
    if (targets.empty() && config.targets.size() != 1) {
        throw Error(fmt::format("the gate has {} targets, so say with --target which the agent may reach",
                                config.targets.size()));
    }
    if (targets.empty()) {
        targets = {config.targets.begin()->first};
    }
    for (const auto& target : targets) {
        if (!config.targets.contains(target)) {
            throw Error(fmt::format("{} has no target `{}`", configFile.string(), target));
        }
    }

    const NewAgent agent(name, std::move(targets));
    const std::string text = appended(os::readFile(configFile), agent.toToml());
    auto urls = agent.urls(loadDraft(configFile, text));
    replaceContent(configFile, text);
    return urls;
}

void removeAgent(const std::filesystem::path& configFile, const std::string& name)
{
    const EditLock lock(configFile);
    auto expected = config::load(configFile);
    if (expected.agents.erase(name) == 0) {
        throw Error(fmt::format("{} has no agent `{}`", configFile.string(), name));
    }
    const std::string text = withoutTable(os::readTextFile(configFile), "agents." + name);
    const auto result = loadDraft(configFile, text);
    if (result.agents != expected.agents || result.targets != expected.targets) {
        throw Error(fmt::format("`{0}` is not written as a table [agents.{0}] of its own. Remove it from {1} by hand, "
                                "then send the gate SIGHUP",
                                name, configFile.string()));
    }
    replaceContent(configFile, text);
}

} // namespace countersign::setup

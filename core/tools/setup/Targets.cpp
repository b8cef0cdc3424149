#include "setup/Targets.h"

#include "hosting/Address.h"
#include "model/Names.h"
#include "postgres/Url.h"
#include "report/Visible.h"
#include "setup/ConfigFile.h"
#include "setup/Error.h"
#include "setup/Tables.h"

#include <fmt/core.h>

#include <algorithm>

#include <unistd.h>

namespace countersign::setup {
namespace {

/// The state folder's owner, if that is not the caller.
std::optional<os::User> otherGateUser(const config::Config& config)
{
    if (!std::filesystem::exists(config.stateDir)) {
        return std::nullopt;
    }
    const Ownership state = ownershipOf(config.stateDir);
    if (state.user == ::geteuid()) {
        return std::nullopt;
    }
    if (!os::isRoot()) {
        throw Error("the gate runs as another user, so this needs sudo");
    }
    return os::User{.name = std::to_string(state.user), .id = state.user, .group = state.group};
}

std::string withTargetsOf(std::string_view text, const config::Agent& agent)
{
    return withList(text, "agents." + agent.name, "targets", agent.targets);
}

void requireNoStandingRule(const config::Config& config, const std::string& target)
{
    for (const auto& rule : config.standingRules) {
        if (std::ranges::count(rule.targets, target) > 0) {
            throw Error(fmt::format("the standing rule `{}` names `{}`. Take the target out of that rule first",
                                    rule.name, target));
        }
    }
}

bool namesFile(std::string_view text, const std::string& file)
{
    return std::ranges::any_of(std::string_view("\"'/"),
                               [&](char before) { return text.find(before + file) != std::string_view::npos; });
}

} // namespace

void requireRoomForTarget(const config::Config& config, const std::string& name, const std::vector<std::string>& agents)
{
    requirePlainName("target", name);
    if (config.targets.contains(name)) {
        throw Error(fmt::format("there is already a target `{}`. To give it a new URL, remove it first", name));
    }
    for (const auto& agent : agents) {
        if (!config.agents.contains(agent)) {
            throw Error(fmt::format("the gate has no agent `{}`", agent));
        }
    }
}

std::string addTarget(const std::filesystem::path& configFile, const TargetOptions& options,
                      const std::vector<std::string>& agents)
{
    const NewTarget target(options, configFile.parent_path());
    const EditLock lock(configFile);
    auto expected = config::load(configFile);
    requireRoomForTarget(expected, options.name, agents);
    const auto gateUser = otherGateUser(expected);

    Ownership ownership = ownershipOf(configFile);
    // The gate saves signed rules, so they go where it can write.
    const bool isSeparate = gateUser && gateUser->id != ownership.user;
    ownership.mode = isSeparate ? os::privateFile | std::filesystem::perms::group_read : os::privateFile;
    if (isSeparate) {
        ownership.group = gateUser->group;
    }
    NewFiles files(os::isRoot() ? std::optional(ownership) : std::nullopt);
    std::string text = appended(os::readFile(configFile), target.write(files, isSeparate ? expected.stateDir : ""));
    for (auto& [name, agent] : expected.agents) {
        if (std::ranges::count(agents, name) > 0) {
            agent.targets.push_back(options.name);
            text = withTargetsOf(text, agent);
        }
    }
    const auto result = loadDraft(configFile, text);
    if (result.agents != expected.agents) {
        throw Error(fmt::format("an agent is not written as a table [agents.NAME] of its own. Leave out --agent, and "
                                "add the target to its list in {} by hand",
                                configFile.string()));
    }
    const config::Target& written = result.targets.at(options.name);
    auto report =
        options.prepare({.url = written.url, .rulesFile = written.accessRules.value_or(""), .gateUser = gateUser});
    replaceContent(configFile, text);
    files.keep();
    return report;
}

RemovedTarget removeTarget(const std::filesystem::path& configFile, const std::string& name)
{
    const EditLock lock(configFile);
    auto expected = config::load(configFile);
    const auto target = expected.targets.extract(name);
    if (!target) {
        throw Error(fmt::format("{} has no target `{}`", configFile.string(), name));
    }
    requireNoStandingRule(expected, name);

    RemovedTarget removed{.keptRules = target.mapped().accessRules};
    const std::string before = os::readTextFile(configFile);
    std::string text = withoutTable(before, "targets." + name);
    for (auto& [agentName, agent] : expected.agents) {
        if (std::erase(agent.targets, name) > 0) {
            text = withTargetsOf(text, agent);
            removed.agents.push_back(agent);
        }
    }
    const auto result = loadDraft(configFile, text);
    if (result.agents != expected.agents || result.targets != expected.targets) {
        throw Error(fmt::format("`{0}` is not written as a table [targets.{0}] of its own. Remove it from {1} by hand, "
                                "then send the gate SIGHUP",
                                name, configFile.string()));
    }
    replaceContent(configFile, text);

    for (const auto& file : {urlFileOf(name), authorityFileOf(name)}) {
        const auto path = configFile.parent_path() / file;
        if (before.find(tomlString(file)) != std::string::npos && !namesFile(text, file) &&
            std::filesystem::remove(path)) {
            removed.deletedFiles.push_back(path);
        }
    }
    return removed;
}

std::string describeTarget(const config::Target& target)
{
    const auto location = postgres::locate(target.url);
    return report::visible(fmt::format("{:<20} {:<12} {:<10} {}:{} / {} as {}", target.name, target.environment,
                                       model::nameOf(target.mode), location.host, location.port, location.database,
                                       hosting::recognize(target.url).role));
}

} // namespace countersign::setup

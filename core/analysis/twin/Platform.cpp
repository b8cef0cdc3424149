#include "twin/Platform.h"

#include "catalog/Loader.h"
#include "embedded/twin.h"
#include "profile/Profile.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

namespace countersign::twin {
namespace {

std::optional<Platform::StandIn> readStandIn(postgres::Backend& target, const std::string& extension,
                                             const std::set<std::string>& handOvers)
{
    const auto found =
        target.query("SELECT extversion, extnamespace::regnamespace FROM pg_extension WHERE extname = $1", {extension});
    if (found.rows.empty()) {
        return std::nullopt;
    }
    Platform::StandIn standIn{.version = found.rows[0][0].value_or(""), .schema = found.rows[0][1].value_or("")};
    const auto members = target.query(embedded::twin::standIn, {extension, fmt::to_string(fmt::join(handOvers, " ")),
                                                                std::string(askedStandInSetting)});
    for (const auto& row : members.rows) {
        if (const auto& name = row[0]) {
            (handOvers.contains(*name) ? standIn.handOvers : standIn.answerers).insert(*name);
        }
        standIn.script += row[1].value_or("");
    }
    return standIn;
}

std::optional<std::set<std::string>> readList(postgres::Backend& target, const std::string& setting)
{
    std::set<std::string> items;
    for (const auto& row :
         target.query("SELECT trim(string_to_table(current_setting($1, true), ','))", {setting}).rows) {
        items.insert(row[0].value_or(""));
    }
    return items.empty() ? std::nullopt : std::optional(std::move(items));
}

} // namespace

Platform readPlatform(postgres::Backend& target)
{
    const auto snapshot = catalog::load(target);
    const auto& allowances = profile::detect(*snapshot).twin;
    Platform platform;
    for (const auto& extension : allowances.standIns) {
        if (auto standIn = readStandIn(target, extension, allowances.handOvers)) {
            platform.standIns.emplace(extension, std::move(*standIn));
        } else {
            platform.absentStandIns.insert(extension);
        }
    }
    for (const auto& trigger : snapshot->eventTriggers()) {
        if (allowances.isPlatforms(trigger, *snapshot)) {
            platform.eventTriggers.insert(trigger.name);
        }
    }
    const auto granted =
        target.query(embedded::twin::tableGrants, {allowances.policyGrantsSetting, allowances.triggerGrantsSetting});
    for (const auto& row : granted.rows) {
        platform.grantedOwners.insert(row[0].value_or(""));
        platform.tableGrants = row[1].value_or("");
    }
    platform.privilegedExtensions = readList(target, allowances.extensionsSetting);
    return platform;
}

} // namespace countersign::twin

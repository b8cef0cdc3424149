#include "ledger/Configuration.h"

#include "model/Names.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <map>
#include <set>

namespace countersign::ledger {

namespace {

std::map<std::string, std::string> valuesByName(const ConfigurationLoaded& event, bool withSettings)
{
    std::map<std::string, std::string> values;
    std::map<std::string, std::set<std::string>> keys;
    for (const auto& approver : event.approvers) {
        keys[approver.name].insert(approver.publicKey);
    }
    for (const auto& [name, enrolled] : keys) {
        values["approvers." + name] = fmt::to_string(fmt::join(enrolled, ", "));
    }
    for (const auto& target : event.targets) {
        const auto prefix = "targets." + target.name;
        values[prefix + ".mode"] = nameOf(target.mode);
        values[prefix + ".approvals"] = std::to_string(target.approvals);
        values[prefix + ".agents"] = fmt::to_string(fmt::join(target.agents, ", "));
    }
    if (withSettings) {
        for (const auto& setting : event.settings) {
            values[setting.name] = setting.value;
        }
    }
    return values;
}

} // namespace

std::vector<SettingChange> changesBetween(const ConfigurationLoaded& earlier, const ConfigurationLoaded& later)
{
    const bool withSettings = !earlier.settings.empty();
    std::map<std::string, std::pair<std::string, std::string>> sides;
    for (const auto& [name, value] : valuesByName(earlier, withSettings)) {
        sides[name].first = value;
    }
    for (const auto& [name, value] : valuesByName(later, withSettings)) {
        sides[name].second = value;
    }
    std::vector<SettingChange> changes;
    for (const auto& [name, values] : sides) {
        if (values.first != values.second) {
            changes.push_back({name, values.first, values.second});
        }
    }
    return changes;
}

std::string inWords(const SettingChange& change)
{
    const auto shown = [](const std::string& value) { return value.empty() ? std::string("(none)") : value; };
    return fmt::format("{}: {} → {}", change.name, shown(change.before), shown(change.after));
}

} // namespace countersign::ledger

#include "config/Lookups.h"

#include <algorithm>

namespace countersign::config {

bool mayReach(const Config& config, const std::string& agent, const std::string& target)
{
    const auto found = config.agents.find(agent);
    return found != config.agents.end() && config.targets.contains(target) &&
           std::ranges::count(found->second.targets, target) > 0;
}

std::filesystem::path rulesFileOf(const Config& config, const std::string& target)
{
    return config.targets.at(target).accessRules.value_or("");
}

} // namespace countersign::config

#pragma once

#include "config/Config.h"

namespace countersign::config {

/// False as well if either is not configured.
bool mayReach(const Config& config, const std::string& agent, const std::string& target);

/// Empty where the target, which must be configured, has none.
std::filesystem::path rulesFileOf(const Config& config, const std::string& target);

} // namespace countersign::config

#pragma once

#include "setup/NewTarget.h"

#include <chrono>
#include <stop_token>

namespace countersign::setup {

enum class TwinTrial { Build, Skip };

inline constexpr std::chrono::minutes twinPatience{10};

/// As the calling user: logs in, builds a twin to show that the gate can, and drafts the rules unless their file
/// exists. Returns lines that say what came of it. Once stopped, it writes nothing.
std::string prepareTarget(const Preparation& preparation, TwinTrial trial, const std::stop_token& stop);

} // namespace countersign::setup

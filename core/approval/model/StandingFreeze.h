#pragma once

#include "os/Clock.h"

#include <string>

namespace countersign::model {

/// A freeze that no one has lifted yet.
struct StandingFreeze {
    /// The nonce of the act that made it.
    std::string id;
    /// Empty for all agents.
    std::string agent;
    std::string approver;
    std::string reason;
    os::Time since;

    bool operator==(const StandingFreeze&) const = default;
};

} // namespace countersign::model

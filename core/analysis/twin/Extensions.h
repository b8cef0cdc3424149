#pragma once

#include "twin/Cluster.h"

namespace countersign::twin {

enum class ExtensionStanding {
    /// PostgreSQL lets any role create it that may create a schema.
    Trusted,
    /// It takes a superuser, and is known to reach neither files, programs nor the network.
    Allowed,
    Forbidden,
    NotInstalled,
};

/// That of the extension together with all that it requires.
ExtensionStanding standingOf(const std::string& extension, Cluster& cluster);

/// Why the twin cannot have an extension of that standing, if it cannot.
std::optional<std::string> obstacleTo(ExtensionStanding standing);

} // namespace countersign::twin

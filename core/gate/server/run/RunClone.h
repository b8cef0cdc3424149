#pragma once

#include "server/OwnConnections.h"
#include "twin/Twin.h"

namespace countersign::server {

struct ReadyClone {
    /// For the twin's unprivileged login, with the role and the settings that the target gives its own.
    std::string url;
    /// The first on the target's search path.
    std::string homeSchema;
};

/// Makes the clone that a tool rehearses on, and keeps it until the stop. Blocks, and throws nothing. Gives the reason,
/// as a sentence, if the clone could not be made or was cut off.
///
/// The clone has a twin to itself. A tool takes as long as it likes, and reviews would have to wait for their turn.
std::optional<std::string> keepRunClone(const twin::Options& options, OwnConnections& target,
                                        const std::function<void(ReadyClone)>& ready, const std::stop_token& stop);

} // namespace countersign::server

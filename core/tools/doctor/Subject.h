#pragma once

#include "model/Installation.h"
#include "signing/Approvers.h"

#include <stop_token>
#include <variant>

namespace countersign::doctor {

/// Why something could not be learned.
struct Doubt {
    std::string reason;
};

/// The gate under examination.
struct Subject {
    /// Where all this came from, in a sentence.
    std::string source;
    model::Installation installation;
    std::variant<signing::Approvers, Doubt> approvers;
    /// For each target, by name.
    std::map<std::string, std::variant<model::TargetHealth, Doubt>> health;
};

/// Where to look for the gate.
struct Whereabouts {
    std::filesystem::path configFile;
    std::filesystem::path socket;
    /// Whether the socket that the configuration names replaces `socket`, if it can be read.
    bool followsConfig = false;
};

/// Asks the running gate. With none, it reads the configuration, connects to its targets as the gate would, and builds
/// their twins in a temporary folder.
std::variant<Subject, Doubt> findSubject(const Whereabouts& whereabouts, const std::stop_token& stop = {});

} // namespace countersign::doctor

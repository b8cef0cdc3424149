#pragma once

#include "model/Installation.h"

#include <filesystem>

/// Whether this process's user, and so any agent that runs as that user, can get at a gate's files.
namespace countersign::control {

struct Exposure {
    /// `Replace`: it can put another file in its place, through a folder or a link on the way.
    enum class Way { Own, Write, Read, Replace };

    model::GateFile file;
    Way way = Way::Own;
    /// For Replace, the folder that allows it.
    std::filesystem::path folder;
};

struct Separation {
    /// The gate is on another machine or in a container, so its paths mean nothing here, and nothing else is set.
    bool isElsewhere = false;
    bool isRoot = false;
    bool isGatesUser = false;
    /// The gravest for each file. Reading counts only where a file holds something private.
    std::vector<Exposure> exposures;

    [[nodiscard]] bool isBroken() const { return isRoot || isGatesUser || !exposures.empty(); }
};

/// For the gate to tell. Throws std::system_error.
model::GateProcess describeThisProcess(const std::filesystem::path& stateFolder);

/// Asks the kernel, so groups and access control lists count. It opens none of the files.
Separation examineSeparation(const model::Installation& installation);

/// What this user can do, to follow "You can": `read /etc/countersign/app.url`. The paths are not yet made visible.
std::string describe(const Exposure& exposure);

} // namespace countersign::control

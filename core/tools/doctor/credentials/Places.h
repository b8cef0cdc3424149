#pragma once

#include "doctor/Files.h"
#include "doctor/Surroundings.h"

namespace countersign::doctor {

struct Place {
    enum class Format {
        /// Variables or commands.
        Lines,
        /// JSON, TOML, YAML or a service file.
        Structured,
        PasswordFile,
    };

    std::filesystem::path file;
    Format format = Format::Lines;
};

/// The files in which agents and their tools look for credentials. Most of them will not exist.
std::vector<Place> placesIn(const Surroundings& surroundings, const FolderSearch& search);

} // namespace countersign::doctor

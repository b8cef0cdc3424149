#pragma once

#include <filesystem>
#include <map>
#include <string>
#include <vector>

namespace countersign::doctor {

using Environment = std::map<std::string, std::string>;

/// What an agent that is started here would have around it.
struct Surroundings {
    Environment environment;
    /// Empty for a user that has none.
    std::filesystem::path home;
    /// Absolute. They are searched downwards and upwards.
    std::vector<std::filesystem::path> folders;

    /// Empty if it is not set.
    [[nodiscard]] std::string variable(const std::string& name) const;
    /// The path in that variable, or else `usual`.
    [[nodiscard]] std::filesystem::path pathIn(const std::string& name, const std::filesystem::path& usual) const;
};

/// Those of this process. With no folders, the working folder.
Surroundings ownSurroundings(const std::vector<std::filesystem::path>& folders);

} // namespace countersign::doctor

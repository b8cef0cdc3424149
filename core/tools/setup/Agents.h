#pragma once

#include "config/Config.h"

// These edit gate.toml, keep all else in it as it was, and write nothing that the gate would refuse.
// They throw Error or config::ConfigError.
namespace countersign::setup {

/// An agent with a new random password, which exists nowhere but here and in the URLs made from it.
class NewAgent {
public:
    NewAgent(std::string name, std::vector<std::string> targets);

    /// Its table for gate.toml.
    [[nodiscard]] std::string toToml() const;

    /// One for each of its targets.
    [[nodiscard]] std::vector<std::string> urls(const config::Config& config) const;

private:
    std::string m_name;
    std::vector<std::string> m_targets;
    std::string m_password;
};

/// Returns the agent's URLs. `targets` may be empty if the gate has only one.
std::vector<std::string> addAgent(const std::filesystem::path& configFile, const std::string& name,
                                  std::vector<std::string> targets);

void removeAgent(const std::filesystem::path& configFile, const std::string& name);

} // namespace countersign::setup

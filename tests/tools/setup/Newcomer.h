#pragma once

#include "config/Config.h"
#include "os/Loopback.h"
#include "os/Process.h"
#include "os/TemporaryDirectory.h"
#include "support/Paths.h"

#include <QRegularExpression>

namespace countersign::test {

/// A user with a fresh configuration folder, no display and none of Countersign's variables.
class Newcomer {
public:
    [[nodiscard]] const std::filesystem::path& home() const { return m_home.path(); }
    [[nodiscard]] std::filesystem::path folder() const { return home() / "countersign"; }
    [[nodiscard]] std::filesystem::path configFile() const { return folder() / "gate.toml"; }
    [[nodiscard]] config::Config config() const { return config::load(configFile()); }

    [[nodiscard]] os::Command command(std::vector<std::string> arguments, const std::string& input = {}) const
    {
        return {.program = builtProgram("countersign"),
                .arguments = std::move(arguments),
                .environment = {{"XDG_CONFIG_HOME", home()},
                                {"COUNTERSIGN_CONFIG", {}},
                                {"COUNTERSIGN_SOCKET", {}},
                                {"COUNTERSIGN_DATABASE_URL", {}},
                                {"DISPLAY", {}},
                                {"WAYLAND_DISPLAY", {}}},
                .input = input};
    }

    [[nodiscard]] os::Command init(std::vector<std::string> options, const std::string& input = {}) const
    {
        options.insert(options.begin(), {"init", "--listen", "127.0.0.1:" + std::to_string(os::freeLoopbackPort())});
        return command(std::move(options), input);
    }

    /// With `--config`, so that a mistake cannot reach an installed gate.
    [[nodiscard]] os::Completion edit(std::vector<std::string> arguments, const std::string& input = {}) const
    {
        arguments.insert(arguments.end(), {"--config", configFile()});
        return os::run(command(std::move(arguments), input));
    }

private:
    os::TemporaryDirectory m_home;
};

/// The first group of the first match.
inline std::string captured(const char* pattern, const std::string& text)
{
    return QRegularExpression(pattern).match(QString::fromStdString(text)).captured(1).toStdString();
}

} // namespace countersign::test

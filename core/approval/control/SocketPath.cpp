#include "control/SocketPath.h"

#include <cstdlib>

namespace countersign::control {
namespace {

std::filesystem::path pathInVariable(const char* name)
{
    const char* const value = std::getenv(name);
    return value != nullptr ? value : "";
}

} // namespace

std::optional<std::filesystem::path> usersConfigFile()
{
    auto folder = pathInVariable("XDG_CONFIG_HOME");
    if (!folder.is_absolute()) {
        folder = pathInVariable("HOME") / ".config";
    }
    return folder.is_absolute() ? std::optional((folder / "countersign/gate.toml").lexically_normal()) : std::nullopt;
}

std::filesystem::path defaultSocket(const std::filesystem::path& installed)
{
    std::error_code ignored;
    const auto own = usersConfigFile();
    if (std::filesystem::exists(installed, ignored) || !own || !std::filesystem::exists(*own, ignored)) {
        return installed;
    }
    return own->parent_path() / socketBesideConfig;
}

std::filesystem::path socketPath(const std::filesystem::path& option)
{
    const auto chosen = option.empty() ? pathInVariable("COUNTERSIGN_SOCKET") : option;
    return chosen.empty() ? defaultSocket() : chosen;
}

} // namespace countersign::control

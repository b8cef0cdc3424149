#pragma once

#include <filesystem>
#include <string_view>

namespace countersign::control {

inline constexpr std::string_view installedSocket = "/run/countersign/control.sock";

/// The value of `--socket` unless it is empty, else COUNTERSIGN_SOCKET, else the installed gate's socket.
std::filesystem::path socketPath(const std::filesystem::path& option = {});

} // namespace countersign::control

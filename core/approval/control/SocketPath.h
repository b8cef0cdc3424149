#pragma once

#include <filesystem>
#include <optional>
#include <string_view>

namespace countersign::control {

inline constexpr std::string_view installedSocket = "/run/countersign/control.sock";
inline constexpr std::string_view installedConfigFile = "/etc/countersign/gate.toml";

/// Where `countersign init` puts a socket unless it is told otherwise, from the folder of gate.toml.
inline constexpr std::string_view socketBesideConfig = "state/control.sock";

/// That of the gate that `countersign init` makes for this user, whether or not it exists. Absent with no home.
std::optional<std::filesystem::path> usersConfigFile();

/// The installed gate's, unless this user can see none there and has a gate of their own.
std::filesystem::path defaultSocket(const std::filesystem::path& installed = installedSocket);

/// The value of `--socket` unless it is empty, else COUNTERSIGN_SOCKET, else the default.
std::filesystem::path socketPath(const std::filesystem::path& option = {});

} // namespace countersign::control

#pragma once

#include "config/Config.h"
#include "os/Process.h"

namespace countersign::setup {

/// Another of Countersign's programs: the one beside this program, else the one on PATH. Throws Error.
std::filesystem::path companionProgram(const std::string& name);

std::filesystem::path gateLogFile(const config::Config& config);

enum class Lifetime { WhileOwned, Background };

/// Returns once the gate answers on its control socket. Throws Error, with the gate's log, if it does not.
std::unique_ptr<os::Process> startGate(const std::filesystem::path& configFile, Lifetime lifetime);

/// Whether something listens on that control socket. Throws std::system_error if this user may not find out.
bool isGateListening(const std::filesystem::path& socket);

/// Has the gate that runs from this file read its files again, and returns false if none does.
/// Throws Error if one may be running but could not be told.
bool reloadGate(const std::filesystem::path& configFile);

} // namespace countersign::setup

#include "setup/GateProcess.h"

#include "control/Client.h"
#include "os/Files.h"
#include "setup/Error.h"

#include <fmt/core.h>

#include <sys/socket.h>
#include <sys/un.h>

namespace countersign::setup {
namespace {

/// The kernel's word for which process listens there, which cannot go stale as a pid file can.
std::optional<pid_t> listenerOf(const std::filesystem::path& socketFile)
{
    const os::FileDescriptor socket(::socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0));
    sockaddr_un address = {.sun_family = AF_UNIX};
    socketFile.native().copy(address.sun_path, sizeof address.sun_path - 1);
    ucred peer = {};
    socklen_t length = sizeof peer;
    if (::connect(socket.get(), reinterpret_cast<const sockaddr*>(&address), sizeof address) == 0 &&
        ::getsockopt(socket.get(), SOL_SOCKET, SO_PEERCRED, &peer, &length) == 0) {
        return peer.pid;
    }
    if (errno != ENOENT && errno != ECONNREFUSED) {
        os::throwSystemError("cannot reach " + socketFile.string());
    }
    return std::nullopt;
}

void awaitGate(os::Process& gate, const config::Config& config)
{
    using namespace std::chrono_literals;
    const auto deadline = std::chrono::steady_clock::now() + 120s;
    while (!gate.waitFor(20ms) && std::chrono::steady_clock::now() < deadline) {
        if (listenerOf(config.controlSocket) == gate.id()) {
            control::Client(config.controlSocket).hello();
            return;
        }
    }
    throw Error(gate.isRunning() ? "it does not answer" : fmt::format("it ended with status {}", gate.wait()));
}

bool signalReload(const config::Config& config)
{
    const auto listener = listenerOf(config.controlSocket);
    if (!listener) {
        return false;
    }
    control::Client client(config.controlSocket);
    std::error_code ignored;
    if (!std::filesystem::equivalent(std::filesystem::path(client.hello().ledgerFile).parent_path(), config.stateDir,
                                     ignored)) {
        throw Error(fmt::format("the gate at {} has another state_dir", config.controlSocket.string()));
    }
    // 0 stands for a process in another namespace, and to kill() for the caller's whole group.
    if (*listener <= 0) {
        throw Error("the gate runs in another container");
    }
    if (::kill(*listener, SIGHUP) != 0) {
        os::throwSystemError(fmt::format("cannot signal process {}", *listener));
    }
    // The signal is ahead of this call, so the next command finds the gate past it.
    client.hello();
    return true;
}

} // namespace

std::filesystem::path companionProgram(const std::string& name)
{
    if (auto beside = os::thisProgram().parent_path() / name; std::filesystem::exists(beside)) {
        return beside;
    }
    if (const auto onPath = os::findProgram(name)) {
        return *onPath;
    }
    throw Error(fmt::format("{} is neither beside this program nor on PATH", name));
}

std::filesystem::path gateLogFile(const config::Config& config)
{
    return config.stateDir / "gate.log";
}

std::unique_ptr<os::Process> startGate(const std::filesystem::path& configFile, Lifetime lifetime)
{
    const auto config = config::load(configFile);
    auto gate = std::make_unique<os::Process>(
        os::Command{.program = companionProgram("countersign-gate"),
                    .arguments = {"--config", configFile},
                    .environment = {{"COUNTERSIGN_DATABASE_URL", std::nullopt}},
                    .logFile = gateLogFile(config),
                    .hasOwnSession = true,
                    .stopSignal = lifetime == Lifetime::WhileOwned ? std::optional(SIGTERM) : std::nullopt});
    try {
        awaitGate(*gate, config);
    } catch (const std::runtime_error& error) {
        gate->stop();
        throw Error(fmt::format("the gate did not start: {}. Its log says:\n{}", error.what(),
                                os::readFile(gateLogFile(config))));
    }
    return gate;
}

bool isGateListening(const std::filesystem::path& socket)
{
    return listenerOf(socket).has_value();
}

bool reloadGate(const std::filesystem::path& configFile)
{
    try {
        return signalReload(config::load(configFile));
    } catch (const std::runtime_error& error) {
        throw Error(fmt::format("the change is saved, but a running gate will not know of it until it gets SIGHUP: {}",
                                error.what()));
    }
}

} // namespace countersign::setup

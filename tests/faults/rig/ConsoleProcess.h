#pragma once

#include "faults/rig/Relay.h"
#include "os/Process.h"
#include "os/TemporaryDirectory.h"

namespace countersign::faults {

/// The real console, on no screen, behind a relay that notes when it subscribes to the gate's queue.
class ConsoleProcess {
public:
    explicit ConsoleProcess(const std::filesystem::path& gateSocket);

    void start();
    /// Throws unless it was still running.
    void kill();

    /// The console subscribes once a gate has proved its key, and gets the whole queue in return.
    [[nodiscard]] int subscriptions() const { return m_subscriptions; }
    [[nodiscard]] std::filesystem::path logFile() const { return m_folder.path() / "console.log"; }

private:
    [[nodiscard]] std::filesystem::path socket() const { return m_folder.path() / "console.sock"; }
    Relay::Fate overhear(Relay::Direction direction, std::string_view bytes);

    os::TemporaryDirectory m_folder{"countersign-console"};
    std::atomic<int> m_subscriptions = 0;
    Relay m_relay;
    std::optional<os::Process> m_process;
};

} // namespace countersign::faults

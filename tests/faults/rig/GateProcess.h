#pragma once

#include "faults/preload/Panel.h"
#include "support/Gate.h"

namespace countersign::faults {

/// The real gate, with the library preloaded that gives it a faulty disk and clock. Unlike test::Gate, whose files and
/// keys it uses, it can be struck before it answers. It starts out stopped.
class GateProcess {
public:
    static constexpr int agents = 8;

    /// `scratch` is the gate's temporary folder, which its twins' user must be able to enter.
    GateProcess(std::string targetUrl, std::filesystem::path scratch);

    [[nodiscard]] static std::string agentName(int number);

    [[nodiscard]] const test::Gate& site() const { return m_site; }
    [[nodiscard]] Panel& panel() const { return *m_panel; }
    /// What the gate's clock reads.
    [[nodiscard]] os::Time now() const;
    [[nodiscard]] pid_t processId() const { return m_process->id(); }

    /// Writes a sound configuration, for the next reload or start.
    void configure(bool hasTwin) const;
    void reload();

    void launch();
    /// False if it exits instead.
    [[nodiscard]] bool awaitAnswer();
    /// Both of those, and throws if it exits.
    void start();
    /// Both throw unless it was still running, and ends as it should.
    void kill();
    void stop();

    /// No value while it runs.
    [[nodiscard]] std::optional<int> exitStatus() { return m_process->waitFor({}); }

    [[nodiscard]] std::uintmax_t logSize() const;
    [[nodiscard]] std::string logFrom(std::uintmax_t offset) const;

private:
    [[nodiscard]] std::filesystem::path panelFile() const { return m_site.folder() / "panel"; }
    [[nodiscard]] std::filesystem::path logFile() const { return m_site.folder() / "gate.log"; }
    void end(int signal, int expectedStatus);

    test::Gate m_site;
    std::filesystem::path m_scratch;
    os::FileDescriptor m_reservedPort;
    std::shared_ptr<Panel> m_panel;
    std::optional<os::Process> m_process;
};

} // namespace countersign::faults

#pragma once

#include "postgres/ScratchServer.h"
#include "setup/Initialize.h"
#include "signing/SigningKey.h"

namespace countersign::setup {

struct TableContent {
    std::int64_t rows = 0;
    /// Of every value of every row.
    std::string checksum;

    bool operator==(const TableContent&) const = default;
};

/// By schema-qualified name.
using Census = std::map<std::string, TableContent>;

/// All that the demo runs on, in a temporary folder: a database, a gate before it, and an enrolled key that is
/// never written down.
class DemoStage {
public:
    DemoStage();

    [[nodiscard]] const std::string& agentUrl() const { return m_installation.agentUrl; }
    [[nodiscard]] const config::Config& config() const { return m_installation.config; }
    [[nodiscard]] const signing::SigningKey& key() const { return m_key; }

    /// Asks the database itself, not the gate.
    [[nodiscard]] Census census() const;

    [[nodiscard]] std::unique_ptr<os::Process> startConsole() const;

    /// Releases any client that waits for a decision.
    void stopGate() { m_gate.reset(); }

private:
    os::TemporaryDirectory m_folder{"countersign-demo"};
    postgres::ScratchServer m_server{{.reach = postgres::ScratchServer::Reach::Loopback}};
    signing::SigningKey m_key = signing::SigningKey::generate();
    Installation m_installation;
    std::unique_ptr<os::Process> m_gate;
};

} // namespace countersign::setup

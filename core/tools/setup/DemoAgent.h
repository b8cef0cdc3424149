#pragma once

#include "postgres/Connection.h"
#include "setup/DemoScript.h"

namespace countersign::setup {

/// Takes the demo's steps: statements as any client would, and the others through the MCP server's tools.
class DemoAgent {
public:
    explicit DemoAgent(std::string gateUrl);

    /// A repair is not needed if the operator has approved what it repairs.
    [[nodiscard]] bool needs(const DemoStep& step) const;

    /// Blocks while the step is held. Returns what the agent hears, as lines to print.
    std::string take(const DemoStep& step);

private:
    std::string send(const DemoStep& step);
    std::string migrate(const DemoStep& step);

    std::string m_gateUrl;
    postgres::Connection m_connection;
    bool m_hasMigrated = false;
};

} // namespace countersign::setup

#pragma once

#include "mcp/Migrations.h"
#include "model/AgentAnswers.h"

#include <mutex>
#include <variant>

namespace countersign::mcp {

/// The migrations that this server has submitted, so that it asks for no approval that is bound to be wasted.
/// Any thread may use it.
class SentMigrations {
public:
    struct Applied {
        std::string version;
    };
    /// Another migration is yet to set up the history table. A review made before that would not stand after it.
    struct Behind {
        model::RequestId request;
    };
    using Result = std::variant<model::RequestStatus, Applied, Behind>;

    /// The same migration again joins its open request, however its reason is worded. Throws ToolError.
    Result submit(agent::GateConnection& gate, const Migration& migration, const model::Claims& claims);

private:
    struct Sent {
        Migration migration;
        model::RequestId request;
        bool setsUpHistory = false;
    };

    std::mutex m_mutex;
    std::vector<Sent> m_open;
};

} // namespace countersign::mcp

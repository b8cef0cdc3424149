#pragma once

#include "mcp/Call.h"
#include "mcp/Definitions.h"
#include "mcp/HeldExecutions.h"
#include "mcp/SentMigrations.h"
#include "model/AgentAnswers.h"

namespace countersign::mcp {

// NOLINTNEXTLINE(bugprone-exception-escape): the linter sees a throw in the JSON library that cannot be reached.
struct ToolResult {
    Json value;
    bool isError = false;
};

/// The tools of resources/mcp/tools.json. Each call has its own connection, so any number of threads may call.
class Toolbox {
public:
    explicit Toolbox(Options options)
        : m_options(std::move(options))
    {
    }

    /// What goes wrong is a result too.
    ToolResult run(const std::string& tool, const Json& arguments, Call& call);

private:
    ToolResult executeSql(const Arguments& arguments, Call& call);
    ToolResult applyMigration(const Arguments& arguments, Call& call);
    ToolResult checkSql(const Arguments& arguments, Call& call);
    ToolResult getRequest(const Arguments& arguments, Call& call);
    ToolResult withdrawRequest(const Arguments& arguments, Call& call);
    ToolResult listTables(const Arguments& arguments, Call& call);
    ToolResult listExtensions(const Arguments& arguments, Call& call);
    ToolResult listMigrations(const Arguments& arguments, Call& call);
    ToolResult getAdvisors(const Arguments& arguments, Call& call);
    ToolResult getAccessRules(const Arguments& arguments, Call& call);
    ToolResult askOperator(const Arguments& arguments, Call& call);
    ToolResult getAnswer(const Arguments& arguments, Call& call);

    [[nodiscard]] agent::GateConnection connect(const Call& call) const;
    [[nodiscard]] ToolResult fitted(Json value, bool isError = false) const;
    [[nodiscard]] ToolResult collect(Execution& execution) const;
    [[nodiscard]] ToolResult list(agent::GateConnection& gate, const char* key, std::string_view sql,
                                  const std::vector<std::string>& parameters = {}) const;

    Options m_options;
    HeldExecutions m_held;
    SentMigrations m_migrations;
};

} // namespace countersign::mcp

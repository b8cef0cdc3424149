#include "setup/McpSettings.h"

#include "mcp/JsonRpc.h"

#include <fmt/core.h>

namespace countersign::setup {
namespace {

constexpr std::string_view mcpSettings =
    R"(For an agent that speaks MCP, add one of these. Each holds the password, so keep it out of version control.

Claude Code (.mcp.json), Cursor (~/.cursor/mcp.json), Gemini CLI (~/.gemini/settings.json):
  {{"mcpServers": {{"countersign": {{"type": "stdio", "command": {program}, "args": ["mcp"],
    "env": {{"COUNTERSIGN_URL": {url}}}}}}}}}

VS Code (.vscode/mcp.json):
  {{"servers": {{"countersign": {{"type": "stdio", "command": {program}, "args": ["mcp"],
    "env": {{"COUNTERSIGN_URL": {url}}}}}}}}}

Codex (~/.codex/config.toml):
  [mcp_servers.countersign]
  command = {program}
  args = ["mcp"]
  env = {{ COUNTERSIGN_URL = {url} }}

)";

} // namespace

std::string describeMcpSettings(const std::filesystem::path& program, const std::string& agentUrl)
{
    // A JSON string is a TOML string too.
    return fmt::format(mcpSettings, fmt::arg("program", mcp::serialize(program.string())),
                       fmt::arg("url", mcp::serialize(agentUrl)));
}

} // namespace countersign::setup

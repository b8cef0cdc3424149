#pragma once

#include "mcp/JsonRpc.h"

// What the model reads, from resources/mcp.
namespace countersign::mcp {

std::string_view instructions();

/// As `tools/list` gives them.
const Json& toolDefinitions();

bool isTool(const std::string& name);

/// The arguments of a call, checked against the tool's own schema and completed with its defaults.
class Arguments {
public:
    /// Throws ToolError.
    Arguments(const std::string& tool, const Json& given);

    /// Empty if it was left out.
    [[nodiscard]] std::string text(std::string_view name) const;
    [[nodiscard]] bool flag(std::string_view name) const;
    [[nodiscard]] std::vector<std::string> texts(std::string_view name) const;

private:
    Json m_values = Json::object();
};

} // namespace countersign::mcp

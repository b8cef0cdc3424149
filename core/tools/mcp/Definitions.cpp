#include "mcp/Definitions.h"

#include "embedded/mcp.h"
#include "mcp/Error.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

namespace countersign::mcp {
namespace {

/// Prompts written for Supabase's server pass it. Here the login decides which database is meant.
constexpr std::string_view ignoredArgument = "project_id";

const Json* findDefinition(const std::string& name)
{
    const Json& tools = toolDefinitions();
    const auto found =
        std::find_if(tools.begin(), tools.end(), [&](const Json& tool) { return tool.at("name") == name; });
    return found == tools.end() ? nullptr : &*found;
}

bool isListed(const Json& list, const Json& value)
{
    return std::find(list.begin(), list.end(), value) != list.end();
}

void checkArgument(const std::string& name, const Json& value, const Json& schema)
{
    const auto type = schema.at("type").get<std::string>();
    if (type != value.type_name()) {
        throw ToolError(fmt::format("{} must be of type {}, not {}", name, type, value.type_name()));
    }
    if (schema.contains("enum") && !isListed(schema.at("enum"), value)) {
        throw ToolError(fmt::format("{} must be one of {}", name, serialize(schema.at("enum"))));
    }
    if (value.is_array()) {
        for (const Json& item : value) {
            checkArgument("each of " + name, item, schema.at("items"));
        }
    }
}

} // namespace

std::string_view instructions()
{
    return embedded::mcp::instructions;
}

const Json& toolDefinitions()
{
    static const Json tools = model::parseJson(embedded::mcp::tools);
    return tools;
}

bool isTool(const std::string& name)
{
    return findDefinition(name) != nullptr;
}

Arguments::Arguments(const std::string& tool, const Json& given)
{
    const Json* definition = findDefinition(tool);
    if (definition == nullptr) {
        throw ToolError("there is no tool " + tool);
    }
    const Json& schema = definition->at("inputSchema");
    std::vector<std::string> known;
    for (const auto& property : schema.at("properties").items()) {
        const std::string& name = known.emplace_back(property.key());
        if (const Json& value = memberOf(given, name); !value.is_null()) {
            checkArgument(name, value, property.value());
            m_values[name] = value;
        } else if (isListed(memberOf(schema, "required"), name)) {
            throw ToolError(fmt::format("{} needs the argument {}", tool, name));
        } else {
            m_values[name] = memberOf(property.value(), "default");
        }
    }
    for (const auto& argument : given.items()) {
        if (argument.key() != ignoredArgument && !m_values.contains(argument.key())) {
            throw ToolError(
                fmt::format("{} has no argument {}; it takes [{}]", tool, argument.key(), fmt::join(known, ", ")));
        }
    }
}

std::string Arguments::text(std::string_view name) const
{
    const Json& value = memberOf(m_values, name);
    return value.is_null() ? "" : value.get<std::string>();
}

bool Arguments::flag(std::string_view name) const
{
    return memberOf(m_values, name) == true;
}

std::vector<std::string> Arguments::texts(std::string_view name) const
{
    return memberOf(m_values, name).get<std::vector<std::string>>();
}

} // namespace countersign::mcp

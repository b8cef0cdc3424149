#include "access/draft/Writing.h"

#include "model/Names.h"

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include <algorithm>
#include <cctype>

namespace countersign::access::draft {
namespace {

/// JSON's escapes are all TOML's too, and TOML needs only one more.
std::string tomlString(std::string_view text)
{
    std::string quoted;
    for (const char character : nlohmann::json(text).dump(-1, ' ', false, nlohmann::json::error_handler_t::replace)) {
        quoted += character == '\x7F' ? std::string("\\u007F") : std::string(1, character);
    }
    return quoted;
}

std::string tomlKey(const std::string& key)
{
    const auto isBare = [](unsigned char character) {
        return character < 0x80 && (std::isalnum(character) != 0 || character == '_' || character == '-');
    };
    return !key.empty() && std::ranges::all_of(key, isBare) ? key : tomlString(key);
}

// NOLINTNEXTLINE(misc-no-recursion): the TOML parser bounds the depth of claims.
std::string tomlValue(const nlohmann::json& value)
{
    if (!value.is_structured()) {
        return value.is_string() ? tomlString(value.get<std::string>()) : value.dump();
    }
    std::vector<std::string> items;
    for (const auto& item : value.items()) {
        items.push_back((value.is_object() ? tomlKey(item.key()) + " = " : "") + tomlValue(item.value()));
    }
    const std::string joined = fmt::to_string(fmt::join(items, ", "));
    return value.is_object() ? "{ " + joined + " }" : "[" + joined + "]";
}

std::string namePart(const std::string& part)
{
    if (part.find_first_of(".\")") == std::string::npos) {
        return part;
    }
    std::string quoted = "\"";
    for (const char character : part) {
        quoted.append(character == '"' ? 2 : 1, character);
    }
    return quoted + '"';
}

std::string dottedName(const Name& name)
{
    return namePart(name.schema) + "." + namePart(name.name);
}

std::string conditionValue(const std::string& condition)
{
    return condition == "true" ? condition : tomlString(condition);
}

} // namespace

std::string personaSection(const Persona& persona)
{
    std::string section = fmt::format("[personas.{}]\nrole = {}\n", tomlKey(persona.name), tomlString(persona.role));
    if (const auto& identity = persona.identity) {
        section += "identity = " + tomlString(dottedName(identity->table) + "." + namePart(identity->column)) + "\n";
    }
    if (!persona.claims.empty()) {
        section += "claims = " + tomlValue(nlohmann::json::parse(persona.claims)) + "\n";
    }
    if (!persona.settings.empty()) {
        section += "settings = " + tomlValue(persona.settings) + "\n";
    }
    return section;
}

std::string headerLine(std::string_view section, const Name& name)
{
    return fmt::format("[{}.{}]\n", section, tomlString(dottedName(name)));
}

std::string grantLine(const std::string& persona, model::Operation operation, const Grant& grant)
{
    std::string value = conditionValue(grant.rows);
    if (grant.becomes || grant.columns) {
        value = fmt::format("{{ rows = {}{}{} }}", value,
                            grant.becomes ? ", becomes = " + conditionValue(*grant.becomes) : "",
                            grant.columns ? ", columns = " + tomlValue(*grant.columns) : "");
    }
    return fmt::format("{}.{} = {}\n", tomlKey(persona), model::nameOf(operation), value);
}

std::string callersLine(const std::vector<std::string>& personas)
{
    return "callable_by = " + tomlValue(personas) + "\n";
}

std::string commentLine(std::string_view text)
{
    // A name in it may hold a line break, after which it would be a comment no more.
    const std::string escaped = tomlString(text);
    return "# " + escaped.substr(1, escaped.size() - 2) + "\n";
}

} // namespace countersign::access::draft

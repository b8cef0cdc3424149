#include "access/rules/Document.h"
#include "access/rules/Placeholders.h"
#include "sql/Scanner.h"

#include <fmt/core.h>
#include <nlohmann/json.hpp>

#include <sstream>

namespace countersign::access::document {
namespace {

Identity readIdentity(const Entry& entry)
{
    const std::vector<std::string> parts = partsOfName(entry.text());
    if (parts.size() != 3) {
        entry.expect(R"(of the form "schema.table.column")");
    }
    return {{parts[0], parts[1]}, parts[2]};
}

std::string readClaims(const Entry& entry)
{
    if (!entry.value->is_table()) {
        entry.expect(R"(a table, such as { sub = ":me" })");
    }
    std::ostringstream json;
    json << toml::json_formatter(*entry.value);
    const auto claims = nlohmann::json::parse(json.str(), nullptr, false);
    if (claims.is_discarded()) {
        entry.expect("a table of values that JSON can hold");
    }
    return claims.dump();
}

std::string readSettingValue(const Entry& setting)
{
    if (setting.value->is_boolean()) {
        return setting.flag() ? "true" : "false";
    }
    if (setting.value->is_integer()) {
        return std::to_string(setting.value->as_integer()->get());
    }
    if (!setting.value->is_string()) {
        setting.expect("a string, a whole number, true or false");
    }
    return setting.value->as_string()->get();
}

/// To TOML an unquoted `app.tenant` is a table within a table, but the writer means one name.
std::map<std::string, std::string> readSettings(const Entry& entry)
{
    std::map<std::string, std::string> settings;
    std::vector<Entry> pending = entry.entries(R"(a table, such as { "app.tenant" = ":me" })");
    for (std::size_t at = 0; at < pending.size(); ++at) {
        const Entry setting = pending[at];
        const std::string name = sql::lowerCase(setting.key);
        if (const toml::table* parts = setting.value->as_table()) {
            for (const Entry& part : entriesOf(*parts)) {
                pending.push_back({setting.key + "." + part.key, part.value, part.line});
            }
        } else if (name == "role" || name == "session_authorization") {
            setting.reject(fmt::format("`{}` cannot be among the settings; the persona's `role` states it", name));
        } else if (!settings.emplace(name, readSettingValue(setting)).second) {
            setting.reject(fmt::format("the setting `{}` is stated twice", name));
        }
    }
    return settings;
}

void requireIdentityForPlaceholders(const Entry& entry, const Persona& part)
{
    try {
        settingsFor(part, {});
    } catch (const std::out_of_range&) {
        entry.reject(fmt::format("`{}` uses :me, but the persona `{}` has no `identity`", entry.key, part.name));
    }
}

} // namespace

Persona readPersona(const Entry& entry)
{
    if (entry.key.empty() || entry.key == "unconfirmed") {
        entry.reject(fmt::format("a persona cannot be named `{}`", entry.key));
    }
    const std::vector<Entry> fields = entry.entries("a section with the persona's `role`");
    const bool hasIdentity = entry.value->as_table()->contains("identity");
    Persona persona;
    persona.name = entry.key;
    persona.line = entry.line;
    for (const Entry& field : fields) {
        if (field.key == "role") {
            persona.role = field.text();
        } else if (field.key == "identity") {
            persona.identity = readIdentity(field);
        } else if (field.key == "claims") {
            persona.claims = readClaims(field);
        } else if (field.key == "settings") {
            persona.settings = readSettings(field);
        } else {
            field.rejectKey("a persona has `role`, `identity`, `claims` and `settings`");
        }
        if (!hasIdentity) {
            requireIdentityForPlaceholders(field, persona);
        }
        if (!persona.claims.empty() && persona.settings.contains(std::string(claimsSetting))) {
            field.reject(fmt::format("`claims` and `settings` both state {}", claimsSetting));
        }
    }
    if (persona.role.empty()) {
        entry.reject(fmt::format("the persona `{}` has no `role`", entry.key));
    }
    // PostgreSQL takes this name to mean the role that logged in.
    if (persona.role == "none") {
        entry.reject("`none` is not a role");
    }
    return persona;
}

} // namespace countersign::access::document

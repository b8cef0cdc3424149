#include "twin/Diagnosis.h"

#include "twin/Tokens.h"

namespace countersign::twin {
namespace {

bool beginsWithAny(std::string_view text, std::initializer_list<std::string_view> beginnings)
{
    return std::ranges::any_of(beginnings, [&](std::string_view beginning) { return text.starts_with(beginning); });
}

/// The name by which a statement would refer to it.
std::string bareName(const Missing& missing)
{
    const auto name = missing.name.substr(0, missing.name.find('('));
    const bool followsAnother =
        beginsWithAny(missing.kind, {"ACL", "CONSTRAINT", "CHECK CONSTRAINT", "FK", "POLICY", "TRIGGER", "RULE"});
    return followsAnother ? name.substr(name.find(' ') + 1) : name;
}

bool usesAny(const Missing& missing, const std::set<std::string>& names)
{
    return std::ranges::any_of(
        missing.uses, [&](const std::string& used) { return names.contains(used.substr(used.find('.') + 1)); });
}

/// Whether each mention of its name is qualified by another schema, as in `public.secrets` for `vault.secrets`.
bool isOnlyNamesake(const Missing& missing, Tokens tokens)
{
    for (std::size_t index = 0; index < tokens.size(); ++index) {
        const bool isElsewhere = index > 1 && tokens[index - 1].is(".") && tokens[index - 2].value() != missing.schema;
        if (!isElsewhere && namesIn(tokens[index].text).contains(missing.name)) {
            return false;
        }
    }
    return true;
}

/// The first that the server's message names, itself or by one of its members.
const Missing* missingIn(std::string message, const std::vector<Missing>& missing)
{
    std::ranges::replace(message, '"', ' ');
    const auto names = namesIn(message);
    const auto isNamed = [&](const std::string& name) { return names.contains(sql::lowerCase(name)); };
    const auto found = std::ranges::find_if(missing, [&](const Missing& candidate) {
        return isNamed(bareName(candidate)) || std::ranges::any_of(candidate.provides, isNamed);
    });
    return found == missing.end() ? nullptr : &*found;
}

/// The privileges on the target's objects are the same on the twin. The powers of roles are not.
bool isDeniedOnTargetToo(std::string_view message, const std::set<std::string>& withheld)
{
    const bool hasWiderRights = std::ranges::any_of(withheld, [](const std::string& power) {
        return beginsWithAny(power, {"SUPERUSER", "pg_read_all", "pg_write_all", "pg_maintain", "pg_monitor"});
    });
    if (message.starts_with("must be owner of ")) {
        return !withheld.contains("SUPERUSER") && !withheld.contains("pg_maintain");
    }
    return !hasWiderRights && message.starts_with("permission denied for ");
}

bool mayDependOnRows(const std::string& sqlState, std::string_view sql)
{
    const bool isDefinition = startsWithAny(sql::scan(sql), {"create", "alter", "drop", "grant", "revoke", "comment"});
    return beginsWithAny(sqlState, {"23", "P0"}) ||
           (!isDefinition && !beginsWithAny(sqlState, {"0A", "25", "2B", "2D", "3F", "42"}));
}

} // namespace

Outcome cannotTell(std::string why, std::string sqlState)
{
    return {Outcome::Kind::Unknown, std::move(sqlState), std::move(why)};
}

const Missing* missingBehind(std::string_view sql, const std::vector<Missing>& missing)
{
    if (missing.empty()) {
        return nullptr;
    }
    const auto names = namesIn(sql);
    const bool reachesDependents = names.contains("cascade") || startsWith(sql::scan(sql), "drop");
    const auto found = std::ranges::find_if(missing, [&](const Missing& candidate) {
        return (names.contains(bareName(candidate)) &&
                !(candidate.kind == "TABLE" && isOnlyNamesake(candidate, sql::scan(sql)))) ||
               (reachesDependents &&
                (usesAny(candidate, names) || (names.contains("schema") && names.contains(candidate.schema))));
    });
    return found == missing.end() ? nullptr : &*found;
}

Outcome diagnose(const postgres::QueryError& error, std::string_view sql, const std::vector<Missing>& missing,
                 const std::set<std::string>& withheld)
{
    const std::string& state = error.sqlState();
    const std::string message = error.what();
    const auto* lack = missingBehind(sql, missing);
    if (lack == nullptr && beginsWithAny(state, {"42704", "42883", "42P01", "3F000", "42501"})) {
        lack = missingIn(message, missing);
    }
    if (lack != nullptr) {
        return cannotTell("the twin lacks " + lack->describe(), state);
    }
    if (state == "42501" && !isDeniedOnTargetToo(message, withheld)) {
        return cannotTell("the twin does not allow it: " + message, state);
    }
    // Databases, resources, states of objects, cancels, files and faults; and what is installed or configured.
    if (beginsWithAny(state, {"3D", "53", "55", "57", "58", "XX"}) ||
        beginsWithAny(message, {"collation ", "extension ", "unrecognized configuration parameter"})) {
        return cannotTell("the twin differs from the target here: " + message, state);
    }
    if (mayDependOnRows(state, sql)) {
        return cannotTell("it fails on the twin, which has none of the target's rows: " + message, state);
    }
    return {Outcome::Kind::Failed, state, message};
}

} // namespace countersign::twin

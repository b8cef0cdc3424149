#include "access/draft/Personas.h"

#include "access/draft/Inputs.h"
#include "access/rules/Placeholders.h"
#include "profile/SignIn.h"

#include <nlohmann/json.hpp>

#include <algorithm>

namespace countersign::access::draft {
namespace {

using InputKeys = std::map<SessionInput, Identity>;

/// Where the column's foreign keys end.
Identity originOf(Identity column, Source& source)
{
    for (std::vector<Identity> passed; std::ranges::count(passed, column) == 0;) {
        passed.push_back(column);
        column = source.column(column).value_or(Column()).refersTo.value_or(column);
    }
    return column;
}

/// The column whose values an input takes: a key where there is one, and the commonest of those.
Identity likeliestOrigin(std::vector<Identity> columns, Source& source)
{
    for (Identity& column : columns) {
        column = originOf(column, source);
    }
    return std::ranges::max(columns, {}, [&](const Identity& column) {
        return std::pair(source.column(column).value_or(Column()).isKey, std::ranges::count(columns, column));
    });
}

InputKeys keysOfInputs(const std::string& role, Source& source)
{
    InputKeys keys;
    for (const auto& [input, columns] : inputsOfPolicies(role, source)) {
        // Only a name with a dot is an application's own setting.
        const bool isOwn = input.kind == SessionInput::Kind::Claim
                               ? input.name != "role"
                               : input.name.find('.') != std::string::npos && input.name != claimsSetting;
        if (isOwn && !columns.empty()) {
            keys.emplace(input, likeliestOrigin(columns, source));
        }
    }
    return keys;
}

/// The placeholder for each input that a row of the identity's table determines, as a user's row does the tenant.
std::map<SessionInput, std::string> placeholdersFor(const Identity& identity, const InputKeys& keys, Source& source)
{
    std::map<SessionInput, std::string> placeholders;
    for (const auto& [input, key] : keys) {
        if (key == identity) {
            placeholders.emplace(input, ":me");
        }
        for (const std::string& column : source.relation(identity.table)->columns) {
            if (originOf({identity.table, column}, source) == key) {
                placeholders.emplace(input, ":me." + column);
            }
        }
    }
    return placeholders;
}

Persona personaFor(const std::string& role, std::optional<Identity> identity, nlohmann::json claims, Source& source)
{
    const InputKeys keys = keysOfInputs(role, source);
    if (!identity && !keys.empty()) {
        identity = std::ranges::max_element(keys, {}, [&](const auto& entry) {
                       return placeholdersFor(entry.second, keys, source).size();
                   })->second;
    }
    Persona persona{.name = role == "unconfirmed" ? role + "_role" : role, .role = role, .identity = identity};
    if (identity) {
        for (const auto& [input, placeholder] : placeholdersFor(*identity, keys, source)) {
            if (input.kind == SessionInput::Kind::Setting) {
                persona.settings.emplace(input.name, placeholder);
            } else {
                claims.emplace(input.name, placeholder);
            }
        }
    }
    persona.claims = claims.empty() ? "" : claims.dump();
    return persona;
}

Persona visitorOf(const profile::SignIn& signIn)
{
    const nlohmann::json claims{{"role", signIn.visitorRole}};
    return {.name = "visitor", .role = signIn.visitorRole, .claims = claims.dump()};
}

Persona memberOf(const profile::SignIn& signIn, Source& source)
{
    const Identity accounts{{signIn.schema, signIn.accounts}, signIn.idColumn};
    nlohmann::json claims{{"role", signIn.memberRole}};
    const bool hasAccounts = source.column(accounts).has_value();
    if (hasAccounts) {
        claims["sub"] = ":me";
    }
    if (source.column({accounts.table, signIn.emailColumn}) &&
        inputsOfPolicies(signIn.memberRole, source).contains({SessionInput::Kind::Claim, signIn.emailColumn})) {
        claims[signIn.emailColumn] = ":me." + signIn.emailColumn;
    }
    Persona member =
        personaFor(signIn.memberRole, hasAccounts ? std::optional(accounts) : std::nullopt, claims, source);
    member.name = "member";
    return member;
}

} // namespace

std::vector<Persona> personasOf(Source& source)
{
    std::vector<std::string> roles = source.boundRoles();
    std::vector<Persona> personas;
    const profile::SignIn& signIn = profile::signIn();
    if (!source.functions({signIn.schema}, signIn.idFunction).empty()) {
        if (std::erase(roles, signIn.visitorRole) > 0) {
            personas.push_back(visitorOf(signIn));
        }
        if (std::erase(roles, signIn.memberRole) > 0) {
            personas.push_back(memberOf(signIn, source));
        }
        std::erase_if(roles, [&](const std::string& role) { return signIn.isService(role); });
    }
    for (const std::string& role : roles) {
        Persona persona = personaFor(role, std::nullopt, nlohmann::json::object(), source);
        while (std::ranges::count(personas, persona.name, &Persona::name) > 0) {
            persona.name += "_role";
        }
        personas.push_back(std::move(persona));
    }
    return personas;
}

} // namespace countersign::access::draft

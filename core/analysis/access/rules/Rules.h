#pragma once

#include "model/Access.h"

#include <map>
#include <set>

namespace countersign::access {

/// As the catalog spells it, without quotes.
struct Name {
    std::string schema;
    std::string name;

    /// `schema.name`, as findings and the rules file give it.
    [[nodiscard]] std::string text() const;
    /// Quoted for SQL.
    [[nodiscard]] std::string sql() const;

    auto operator<=>(const Name&) const = default;
};

/// Each value of this column is one person.
struct Identity {
    Name table;
    std::string column;

    bool operator==(const Identity&) const = default;
};

struct Persona {
    std::string name;
    std::string role;
    std::optional<Identity> identity;
    /// A JSON object, or empty. Its strings may hold placeholders; see Placeholders.h.
    std::string claims;
    /// The values may hold placeholders.
    std::map<std::string, std::string> settings;
    /// Where the file states it. 0 for one that was detected.
    std::size_t line = 0;
};

/// What one persona may do to one relation by one operation.
struct Grant {
    /// One SQL expression on the row, which may hold placeholders. `true` for every row.
    std::string rows = "true";
    /// For an update: what the row must satisfy afterwards, in place of `rows`.
    std::optional<std::string> becomes;
    /// Absent for all of them.
    std::optional<std::vector<std::string>> columns;
    std::size_t line = 0;
};

struct TableRule {
    /// By persona and operation. What is not here is forbidden, and that includes what the file sets to false.
    std::map<std::pair<std::string, model::Operation>, Grant> grants;
    std::size_t line = 0;

    /// Null for what is forbidden.
    [[nodiscard]] const Grant* grantFor(const Persona& persona, model::Operation operation) const;
};

struct FunctionRule {
    std::set<std::string> callableBy;
    std::size_t line = 0;
};

/// What the operator has stated. A table or function marked `unconfirmed = true` counts as having no rule.
struct Rules {
    /// In the file's order.
    std::vector<Persona> personas;
    std::map<Name, TableRule> tables;
    std::map<Name, FunctionRule> functions;
    std::set<Name> unconfirmed;
};

} // namespace countersign::access

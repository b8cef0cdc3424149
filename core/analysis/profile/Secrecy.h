#pragma once

#include <string>
#include <vector>

namespace countersign::profile {

/// A relation, or some of its columns, whose values could take an agent round the gate.
struct SensitiveRelation {
    std::string schema;
    std::string name;
    /// Empty for all.
    std::vector<std::string> columns;
    /// A plural, such as "password hashes".
    std::string holds;
};

/// Functions that reach beyond the statement that calls them. A field that is left empty matches any.
struct Outlet {
    std::string extension;
    std::string schema;
    std::string namePrefix;
    /// Such as "sends data out of the database".
    std::string does;
};

/// A trigger function whose arguments may hold credentials, which then show in the trigger's definition.
struct Webhook {
    std::string schema;
    std::string function;
};

struct Secrecy {
    std::vector<SensitiveRelation> relations;
    /// In lower case.
    std::vector<std::string> settings;
    std::vector<Outlet> outlets;
    std::vector<Webhook> webhooks;
};

Secrecy postgresSecrecy();
/// Includes PostgreSQL's.
Secrecy supabaseSecrecy();

} // namespace countersign::profile

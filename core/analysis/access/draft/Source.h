#pragma once

#include "access/rules/Rules.h"
#include "postgres/Savepoint.h"

namespace countersign::access::draft {

using SearchPath = std::vector<std::string>;

/// For SQL whose path nothing fixes.
inline SearchPath usualPath()
{
    return {"pg_catalog", "public"};
}

struct Relation {
    std::string oid;
    Name name;
    std::string owner;
    /// Present for a view.
    std::optional<std::string> query;
    bool hasInvokersRights = false;
    std::vector<std::string> columns;
};

struct Privilege {
    /// Without it the role cannot name the relation, though a policy or a view still can on its behalf.
    bool hasSchemaUsage = false;
    /// Absent for all of them.
    std::optional<std::vector<std::string>> columns;
};

using Privileges = std::map<model::Operation, Privilege>;

struct Policy {
    /// Absent for all of them.
    std::optional<model::Operation> operation;
    bool isPermissive = true;
    std::optional<std::string> usingClause;
    std::optional<std::string> checkClause;
};

/// Absent where row security does not bind the role.
using Policies = std::optional<std::vector<Policy>>;

struct Function {
    Name name;
    std::string language;
    std::string body;
    /// Its owner, where it runs with that role's rights.
    std::optional<std::string> definer;
    SearchPath path;
    std::string resultType;
    bool returnsSet = false;
    bool isStrict = false;
    /// It takes and gives single values of fixed types, and sets nothing but its path.
    bool isPlain = false;
    /// Empty for one without a name.
    std::vector<std::string> parameterNames;
    std::vector<std::string> parameterTypes;
};

struct Column {
    std::string type;
    bool isKey = false;
    std::optional<Identity> refersTo;
};

struct Object {
    Name name;
    bool isFunction = false;
    bool isPartition = false;
};

/// The catalog, read as far as it is asked for, so that drafting one rule costs little in a large schema. It works
/// inside or outside a transaction, and leaves the backend as it was.
class Source {
public:
    explicit Source(postgres::Backend& backend);

    std::vector<Object> objects();
    std::vector<std::string> boundRoles();
    /// Each with the table that it guards.
    std::vector<std::pair<Name, std::string>> policyExpressions(const std::string& role);

    /// Null where there is none. It lives as long as this does.
    const Relation* relation(const SearchPath& schemas, const std::string& name);
    const Relation* relation(const Name& name) { return relation({name.schema}, name.name); }
    std::optional<Column> column(const Identity& column);
    const Privileges& privileges(const Relation& relation, const std::string& role);
    const Policies& policies(const Relation& relation, const std::string& role);

    const std::vector<Function>& functions(const SearchPath& schemas, const std::string& name);
    std::set<std::string> callers(const Name& function, const std::vector<std::string>& roles);

private:
    /// A savepoint within the caller's transaction, or else a read-only transaction.
    class Scope {
    public:
        explicit Scope(postgres::Backend& backend);
        Scope(const Scope&) = delete;
        Scope& operator=(const Scope&) = delete;
        ~Scope();

    private:
        postgres::Backend& m_backend;
        std::optional<postgres::Savepoint> m_savepoint;
    };

    using Key = std::pair<std::string, std::string>;

    postgres::Backend& m_backend;
    Scope m_scope;
    std::map<Key, std::optional<Relation>> m_relations;
    std::map<Key, std::optional<Column>> m_columns;
    std::map<Key, Privileges> m_privileges;
    std::map<Key, Policies> m_policies;
    std::map<Key, std::vector<Function>> m_functions;
};

} // namespace countersign::access::draft

#pragma once

#include "model/Evidence.h"
#include "postgres/Backend.h"

#include <map>

namespace countersign::impact {

struct Relation {
    /// The values are those of pg_class.relkind.
    enum class Kind : char { Table = 'r', Partitioned = 'p', View = 'v', MaterializedView = 'm', Foreign = 'f' };

    postgres::Oid oid = 0;
    /// Schema-qualified, and quoted where SQL needs it.
    std::string name;
    Kind kind = Kind::Table;
    /// The topmost of its ancestors: what a table shares with its partitions and children.
    postgres::Oid family = 0;
    /// By the server's statistics, with its children's.
    std::optional<std::int64_t> estimatedRows;
    /// Row security applies to the current role.
    bool hidesRows = false;
    bool isReadable = false;
    bool isPopulated = true;
    bool hasChildren = false;
    bool isSystemCatalog = false;
    /// It is a foreign table, or one of its children is.
    bool hasForeignRows = false;

    /// The FROM item for its own rows: with partitions, without inheritance children.
    [[nodiscard]] std::string ownRows() const { return kind == Kind::Partitioned ? name : "only " + name; }
};

struct Column {
    std::string name;
    /// As SQL.
    std::string type;
    /// An update may give it a value of its own accord: it is generated, or a trigger sets it.
    bool isComputed = false;
};

/// Code that runs when a relation is written to: a trigger, a rule, or a function in a default, check or policy.
struct Hook {
    /// The values are the bits of pg_trigger.tgtype.
    enum class Event { Insert = 4, Delete = 8, Update = 16, Truncate = 32 };

    int events = 0;
    /// It can change or skip the row.
    bool intercepts = false;
    /// As in "the trigger stamp".
    std::string name;
    /// A query that calls its function, to be classified and never sent. Absent for a rule.
    std::optional<std::string> call;

    [[nodiscard]] bool runsOn(Event event) const { return (events & static_cast<int>(event)) != 0; }
};

Hook::Event eventOf(model::RowAction action);

struct ForeignKey {
    /// The values are those of pg_constraint.confdeltype.
    enum class Action : char { None = 'a', Restrict = 'r', Cascade = 'c', SetNull = 'n', SetDefault = 'd' };

    struct Pair {
        std::string referring;
        std::string referred;
        /// As SQL.
        std::string equality;
        /// ON DELETE SET NULL or SET DEFAULT applies to this column.
        bool isResetOnDelete = true;
        bool isRequired = false;
    };

    postgres::Oid oid = 0;
    std::string name;
    postgres::Oid referring = 0;
    postgres::Oid referred = 0;
    Action onDelete = Action::None;
    Action onUpdate = Action::None;
    std::vector<Pair> columns;
};

/// An index that a new row can conflict on.
struct UniqueIndex {
    struct Key {
        /// Empty for an expression.
        std::string column;
        /// As SQL.
        std::string equality;

        bool operator==(const Key&) const = default;
    };

    postgres::Oid oid = 0;
    /// The name of the constraint that owns it, if one does.
    std::string constraint;
    /// Two rows conflict exactly when all their keys are equal and none is NULL.
    bool isPlain = true;
    std::vector<Key> keys;
};

/// What holds for at least one of the functions that share a name.
struct FunctionTraits {
    bool returnsSet = false;
    bool isUserDefined = false;
    bool isBuiltIn = false;
};

/// Asks the target's catalogs, as the current role and transaction see them, and remembers the answers. References
/// stay valid for its lifetime. Calls throw QueryError, and leave the transaction usable.
class Relations {
public:
    explicit Relations(postgres::Backend& backend)
        : m_backend(backend)
    {
    }

    /// Resolves a quoted name along the current search path. Null where there is no such relation.
    const Relation* find(const std::string& name);
    const Relation& at(postgres::Oid oid);
    /// The estimated rows of the largest relation that has been asked for.
    [[nodiscard]] std::int64_t mostRows() const;

    const std::vector<Column>& columns(const Relation& relation);
    const std::vector<Hook>& hooks(const Relation& relation);
    /// Those that refer to it or to its children.
    const std::vector<ForeignKey>& foreignKeys(const Relation& relation);
    /// With those that only one of its partitions has.
    const std::vector<UniqueIndex>& uniqueIndexes(const Relation& relation);
    /// The view's query, with its names qualified.
    const std::string& definition(const Relation& view);

    const FunctionTraits& function(const std::string& name);
    /// As SQL, and without a length limit.
    const std::string& typeName(postgres::Oid type);

private:
    postgres::Backend& m_backend;
    std::map<std::string, postgres::Oid> m_names;
    std::map<postgres::Oid, Relation> m_relations;
    std::map<postgres::Oid, std::vector<Column>> m_columns;
    std::map<postgres::Oid, std::vector<Hook>> m_hooks;
    std::map<postgres::Oid, std::vector<ForeignKey>> m_foreignKeys;
    std::map<postgres::Oid, std::vector<UniqueIndex>> m_uniqueIndexes;
    std::map<postgres::Oid, std::string> m_definitions;
    std::map<std::string, FunctionTraits> m_functions;
    std::map<postgres::Oid, std::string> m_types;
};

} // namespace countersign::impact

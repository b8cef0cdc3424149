#pragma once

#include "postgres/Backend.h"

#include <memory>

namespace countersign::catalog {

using postgres::Oid;

/// Whether initdb made the object.
constexpr bool isBuiltIn(Oid oid)
{
    constexpr Oid firstNormalOid = 16384;
    return oid < firstNormalOid;
}

enum class Command { Select, Insert, Update, Delete, Truncate };

struct RelationUse {
    Oid relation = 0;
    Command command = Command::Select;

    auto operator<=>(const RelationUse&) const = default;
};

struct ColumnUse {
    Oid relation = 0;
    /// 0 for the whole row.
    int number = 0;

    auto operator<=>(const ColumnUse&) const = default;
};

/// What a stored expression or query refers to, as the server resolved it.
struct Code {
    /// Aggregates, casts and the functions behind most operators included.
    std::vector<Oid> functions;
    std::vector<Oid> operators;
    /// The types that it turns values into: domains, and whatever it reads from text.
    std::vector<Oid> coercions;
    /// Every type of the database's own that occurs in it.
    std::vector<Oid> types;
    std::vector<RelationUse> relations;
    /// The columns that its queries read.
    std::vector<ColumnUse> columns;
    /// The columns that it reads of the row that it is about, as a default, check or policy does. 0 is the whole row.
    std::vector<int> ownColumns;
    /// The name in each call of current_setting. Absent where that is no constant.
    std::vector<std::optional<std::string>> settingsRead;
    bool locksRows = false;
    bool notifies = false;
    /// By a keyword such as CURRENT_DATE.
    bool readsClock = false;
};

/// Null for most objects. The built-in ones are thousands, so it takes no room in them.
using RareCode = std::shared_ptr<const Code>;

struct Object {
    Oid oid = 0;
    /// The session's temporary schema is always called `pg_temp`.
    std::string schema;
    std::string name;

    /// Quoted where SQL needs it.
    [[nodiscard]] std::string qualifiedName() const;
    [[nodiscard]] bool isTemporary() const { return schema == "pg_temp"; }
};

struct Column {
    std::string name;
    int number = 0;
    Oid type = 0;
    bool isGenerated = false;
    /// Its default, or what generates it.
    RareCode defaultValue;
};

struct Rule {
    std::string name;
    Command event = Command::Select;
    Code code;
};

/// Those that enforce foreign keys are left out. A disabled one is there only if it has credentials, and has no events.
struct Trigger {
    std::string name;
    Oid function = 0;
    std::vector<Command> events;
    bool isInstead = false;
    bool isBefore = false;
    Code condition;
    /// Its arguments name a header or parameter that carries a credential. They are not loaded themselves.
    bool hasCredentials = false;
};

struct Policy {
    std::string name;
    /// Absent for ALL.
    std::optional<Command> command;
    Code code;
};

enum class KeyAction : char { NoAction = 'a', Restrict = 'r', Cascade = 'c', SetNull = 'n', SetDefault = 'd' };

struct ForeignKey {
    /// The relation that refers.
    Oid relation = 0;
    KeyAction onUpdate = KeyAction::NoAction;
    KeyAction onDelete = KeyAction::NoAction;
};

enum class RelationKind : char {
    Table = 'r',
    PartitionedTable = 'p',
    View = 'v',
    MaterializedView = 'm',
    ForeignTable = 'f',
    Sequence = 'S',
    CompositeType = 'c',
    Index = 'i',
    PartitionedIndex = 'I',
    Toast = 't'
};

/// Built-in relations have their columns, but no rules or other code.
struct Relation : Object {
    RelationKind kind = RelationKind::Table;
    Oid rowType = 0;
    bool hasRowSecurity = false;
    /// For a foreign table: the function that handles its wrapper, and whether it is told to run a program.
    Oid foreignHandler = 0;
    bool runsProgram = false;
    std::vector<Column> columns;
    /// By partitioning or inheritance, one level each way.
    std::vector<Oid> parents;
    std::vector<Oid> children;
    std::vector<Code> checks;
    /// Expressions, predicates and operator classes of its indexes, partition key and statistics.
    std::vector<Code> keyExpressions;
    /// A view's query is its rule for Select.
    std::vector<Rule> rules;
    std::vector<Trigger> triggers;
    std::vector<Policy> policies;
    /// The foreign keys that point at it.
    std::vector<ForeignKey> referencedBy;

    [[nodiscard]] const Column* column(std::string_view columnName) const;
};

enum class FunctionKind : char { Function = 'f', Procedure = 'p', Aggregate = 'a', Window = 'w' };
enum class Volatility : char { Immutable = 'i', Stable = 's', Volatile = 'v' };

struct Setting {
    std::string name;
    std::string value;
};

struct Function : Object {
    FunctionKind kind = FunctionKind::Function;
    Volatility volatility = Volatility::Volatile;
    std::string language;
    /// The body, or the symbol of a function in C.
    std::string source;
    /// In place of `source`, for BEGIN ATOMIC and RETURN.
    RareCode storedBody;
    /// Of the input arguments.
    std::vector<Oid> argumentTypes;
    /// The return type, and those of the output arguments.
    std::vector<Oid> resultTypes;
    std::size_t defaultCount = 0;
    RareCode argumentDefaults;
    bool isVariadic = false;
    bool isSecurityDefiner = false;
    std::vector<Setting> settings;
    /// For an aggregate: its transition, final and other functions.
    std::vector<Oid> supportFunctions;
    /// The name of the extension that it belongs to, if any.
    std::string extension;
};

struct Operator : Object {
    /// 0 for a prefix operator.
    Oid left = 0;
    Oid right = 0;
    Oid function = 0;
    /// The commutator and negator, which the planner may use in its place.
    std::vector<Oid> substitutes;
};

enum class CastContext : char { Explicit = 'e', Assignment = 'a', Implicit = 'i' };

struct Cast {
    Oid source = 0;
    Oid target = 0;
    /// 0 when it needs none.
    Oid function = 0;
    CastContext context = CastContext::Explicit;
};

enum class TypeKind : char {
    Base = 'b',
    Composite = 'c',
    Domain = 'd',
    Enum = 'e',
    Pseudo = 'p',
    Range = 'r',
    Multirange = 'm'
};

struct Type : Object {
    TypeKind kind = TypeKind::Base;
    /// What it is made of: a domain's base, an array's element, a range's subtype or a multirange's range.
    Oid inner = 0;
    Oid arrayType = 0;
    /// For a composite: the relation that has its columns.
    Oid relation = 0;
    std::vector<Code> checks;
    RareCode defaultValue;
    /// The functions of its operator classes and of a range, where they are not written in C.
    std::vector<Oid> supportFunctions;
};

struct EventTrigger {
    std::string name;
    Oid function = 0;
    /// The command tags that fire it; empty for all.
    std::vector<std::string> tags;
    /// Both it and its function do.
    bool belongsToSuperuser = false;
};

} // namespace countersign::catalog

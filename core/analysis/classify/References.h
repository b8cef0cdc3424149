#pragma once

#include "catalog/Snapshot.h"
#include "sql/Node.h"

namespace countersign::classify {

/// The columns that may take their default when rows are stored.
struct Defaults {
    bool areUsed = true;
    std::vector<std::string_view> exceptNamed;
    std::size_t exceptFirst = 0;
};

struct RelationReference {
    /// A RangeVar.
    sql::Node node;
    catalog::Command command = catalog::Command::Select;
    Defaults defaults;
};

struct CallReference {
    catalog::Name name;
    /// Null for `value.name`, which may be a call with one argument, and for a method of sampling.
    sql::Node call;
    /// For `alias.name`, the alias.
    std::string_view qualifier;
    bool mayBeField = false;
    /// The SELECT that has the call as one of its outputs, if any does.
    sql::Node select;
    /// DDL names a function without calling it.
    bool takesAnyArguments = false;
};

struct OperatorReference {
    catalog::Name name;
    /// Null where there is no operand, or it is not spelled out.
    sql::Node left;
    sql::Node right;
    /// Whether the operands are just these, rather than their elements.
    bool isPlain = false;
};

/// Every name in some parse trees that can lead to code, before any is looked up.
struct References {
    std::vector<RelationReference> relations;
    std::vector<CallReference> calls;
    std::vector<OperatorReference> operators;
    /// TypeName nodes.
    std::vector<sql::Node> types;
    /// The names of columns whose values are worked on, rather than just sent to the client.
    std::vector<std::string_view> columns;
    /// The names of whatever has columns but is no relation: subqueries, functions, joins.
    std::vector<std::string_view> derivedNames;
    /// Every column reference, with its qualifier for a schema. The name is empty for `*`.
    std::vector<catalog::Name> mentions;
    /// The aliases of relations all of whose columns are read without being named, as by a bare `*`.
    std::vector<std::string_view> expandedRanges;
    std::vector<std::string_view> joinNames;
    /// The statement whose result goes to the client, if there is one.
    sql::Node statement;
    /// The IntoClause of a SELECT INTO.
    sql::Node into;
    std::string_view unknownNodeType;

    /// Columns may be worked on that are not named, or go by another name.
    bool usesAllColumns = false;
    bool usesWholeRows = false;
    bool hasDerivedColumns = false;
    bool hasFunctionsInFrom = false;
    bool hasUntypedValues = false;
    bool buildsArrays = false;
    bool locksRows = false;
    /// The types may be those of new columns, which take a domain's default.
    bool definesColumns = false;
    /// By a keyword such as CURRENT_DATE, or a literal such as 'now'.
    bool readsClock = false;

    /// A statement whose result goes to the client.
    void addStatement(sql::Node tree);
    /// A query or expression whose result is put to further use.
    void addNested(sql::Node tree);
    /// The expressions and types within DDL.
    void addDefinition(sql::Node tree);
};

/// Whether it is a SELECT, INSERT, UPDATE, DELETE or MERGE.
bool isQuery(sql::Node tree);

/// From a list of the parts of a name.
catalog::Name nameOf(sql::Node parts);
catalog::Name nameOfRelation(sql::Node rangeVar);

} // namespace countersign::classify

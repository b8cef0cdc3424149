#pragma once

#include "model/Evidence.h"
#include "sql/Parser.h"

#include <set>

namespace countersign::impact {

struct Assignment {
    std::string column;
    /// The expression. Absent for DEFAULT, and where only a part of the column is assigned.
    std::optional<std::string> value;
    sql::Node tree;
};

/// What an INSERT puts into which columns.
struct Insertion {
    /// Expressions. DEFAULT is absent.
    using Row = std::vector<std::optional<std::string>>;

    /// Empty where it names none.
    std::vector<std::string> columns;
    /// How many values a row has, where the text shows that.
    std::optional<std::size_t> width;
    /// Its VALUES. Empty for a query, and for a list so long that it is treated as one.
    std::vector<Row> rows;
    /// In a MERGE: the FROM and WHERE clauses that its one row is evaluated with.
    std::string from;
    /// False for DEFAULT VALUES and OVERRIDING USER VALUE, and where only a part of a column is filled.
    bool storesItsValues = false;
};

/// An INSERT's ON CONFLICT clause.
struct Conflict {
    /// The columns that it names, with an empty name for an expression.
    std::set<std::string> keys;
    std::string constraint;
    /// Those of DO UPDATE.
    sql::Node assignments;
    sql::Node condition;
};

/// One way in which a statement changes one relation, as pieces of the statement's own text. A statement has several
/// when it is a MERGE or an upsert, or has data-modifying CTEs. Nodes are valid while the statement is.
struct Write {
    model::RowAction action = model::RowAction::Delete;
    /// The relation's RangeVar.
    sql::Node target;
    /// The INSERT, UPDATE, DELETE or MERGE that it is part of. Writes with the same origin share no row.
    std::size_t origin = 0;
    /// Why no query can find its rows, if so.
    std::string obstacle;

    /// The CTEs that it needs, as a WITH clause that only reads.
    std::string with;
    /// The FROM list that an UPDATE or DELETE joins its target to. For an INSERT, the query that gives the new rows.
    std::string sources;
    std::string condition = "true";
    std::vector<Assignment> assignments;

    /// The RETURNING list.
    std::string returned;

    /// For an INSERT whose text shows how many rows it adds.
    std::optional<std::int64_t> listedRows;
    /// The expressions of a VALUES list with one row.
    std::string onlyRow;
    Insertion insertion;
    /// On both halves of an upsert. The updating half has the INSERT's query as its `sources`.
    std::optional<Conflict> conflict;

    /// The quoted name by which the statement's expressions refer to the target.
    [[nodiscard]] std::string reference() const;
    /// The FROM item for the target, given its qualified name, which no CTE can hide.
    [[nodiscard]] std::string targetItem(const std::string& name) const;
    /// `FROM sources WHERE condition`, to be correlated with the target.
    [[nodiscard]] std::string matches() const;
    /// The condition on a row of the target that an UPDATE or DELETE reaches it, and that it passes `filter`.
    [[nodiscard]] std::string test(const std::string& filter = "true") const;
};

/// All the writes of an INSERT, UPDATE, DELETE, MERGE, SELECT or COPY FROM. Nothing for any other statement.
std::optional<std::vector<Write>> writesOf(const sql::Statement& statement);

} // namespace countersign::impact

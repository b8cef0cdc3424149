#pragma once

#include "access/rows/Population.h"

#include <algorithm>

namespace countersign::access::rows {

using Names = std::vector<std::string>;

/// Stands in a row, as if it were a column, for the partition that holds the row.
inline const std::string partitionColumn = "tableoid";

inline bool has(const Names& names, std::string_view name)
{
    return std::ranges::find(names, name) != names.end();
}

struct Type {
    /// As in pg_type.typcategory.
    enum class Category : char {
        Boolean = 'B',
        Composite = 'C',
        Time = 'D',
        Enumeration = 'E',
        Network = 'I',
        Number = 'N',
        Range = 'R',
        Text = 'S',
        Interval = 'T',
        Other = 'U',
        Bits = 'V'
    };

    /// As declared. The other members describe what lies below domains and arrays.
    std::string sql;
    std::string base;
    Category category = Category::Other;
    bool isArray = false;
    std::size_t modifier = 0;
    Names labels;
    Category bounds = Category::Other;
    bool isMultirange = false;
    std::size_t attributeCount = 0;
    Names domainChecks;

    [[nodiscard]] bool isInteger() const { return base == "int2" || base == "int4" || base == "int8"; }
    [[nodiscard]] bool isJson() const { return base == "json" || base == "jsonb"; }
    [[nodiscard]] bool isUuid() const { return base == "uuid"; }
    [[nodiscard]] bool isMoment() const { return base == "date" || base.starts_with("timestamp"); }
};

struct Column {
    std::string name;
    bool isNullable = true;
    bool isGenerated = false;
    std::string defaultExpression;
    std::string sequence;
    Type type;
};

struct Check {
    Names columns;
    std::string expression;
};

/// A unique or exclusion index.
struct Key {
    Names columns;
    bool isPartial = false;
    bool areNullsDistinct = true;
    /// Whether rows conflict only where their columns are equal.
    bool isPlain = true;
};

struct ForeignKey {
    Names columns;
    /// The root, where `target` is a partition.
    Name parent;
    Name target;
    Names parentColumns;
    bool isMatchFull = false;
    /// Guessed from the column's name and type. Nothing enforces it.
    bool isImplied = false;
};

struct Partition {
    Name name;
    std::string oid;
    std::string condition;
    /// The oids of the partitions that hold its rows.
    Names leaves;
};

/// A table with all its partitions.
struct Table {
    Name name;
    bool isPartitioned = false;
    std::vector<Column> columns;
    std::vector<Check> checks;
    std::vector<Key> keys;
    std::vector<ForeignKey> foreignKeys;
    std::vector<Partition> partitions;
    Names partitionKey;
    /// Those that foreign keys point at.
    Names referredColumns;
    /// Those whose values are people: an identity, and what it refers to.
    Names identityColumns;

    /// Whether each row is a person who belongs to others' groups, rather than a tenant that others belong to.
    bool isPersonal = false;

    /// As last read.
    std::vector<RowValues> rows;
    /// Whether its turn to be filled has passed.
    bool isFilled = false;

    [[nodiscard]] const Column* column(std::string_view wanted) const;
    [[nodiscard]] bool isUnique(const Names& among) const;
    [[nodiscard]] bool isInKey(std::string_view wanted) const;
    [[nodiscard]] bool isInForeignKey(std::string_view wanted) const;
    [[nodiscard]] bool holdsPeople() const { return !identityColumns.empty(); }
    /// For a FROM clause, leaving out the tables that inherit from it.
    [[nodiscard]] std::string source() const { return (isPartitioned ? "" : "only ") + name.sql(); }
};

struct Schema {
    std::map<Name, Table> tables;
    /// Each after those that it reads.
    std::vector<Name> materializedViews;
    std::set<Name> views;
    std::set<Name> foreignTables;
};

/// Reads the plan's relations and all that their rows rest on.
Schema readSchema(postgres::Backend& backend, const PopulationPlan& plan);

/// The row's values in these columns.
postgres::Row project(const RowValues& row, const Names& columns);

} // namespace countersign::access::rows

#include "access/rows/Storage.h"

#include "access/rows/Design.h"
#include "access/rows/Literals.h"
#include "sql/Quoting.h"

#include <fmt/format.h>

#include <span>

namespace countersign::access::rows {
namespace {

constexpr int mostRowsRead = 1000;
const std::string placeColumn = "ctid";

std::string untypedLiteral(const postgres::Value& value)
{
    return value ? sql::quoteLiteral(*value) : "null";
}

std::string insertOf(const Table& table, std::span<const RowValues> rows)
{
    Names columns;
    for (const Column& column : table.columns) {
        if (rows.front().contains(column.name)) {
            columns.push_back(column.name);
        }
    }
    if (columns.empty()) {
        return fmt::format("insert into {} default values", table.name.sql());
    }
    Names tuples;
    for (const RowValues& row : rows) {
        Names literals;
        std::ranges::transform(project(row, columns), std::back_inserter(literals), untypedLiteral);
        tuples.push_back(fmt::format("({})", fmt::join(literals, ", ")));
    }
    return fmt::format("insert into {} ({}) overriding system value values {}", table.name.sql(), columnList(columns),
                       fmt::join(tuples, ", "));
}

/// The SET clause that gives the row this parent. Empty if that would change a column that something else rests on.
std::string assignmentsOf(const Table& table, const ForeignKey& key, const RowValues& row, const RowValues& parent)
{
    Names assignments;
    for (std::size_t place = 0; place < key.columns.size(); ++place) {
        const std::string& column = key.columns[place];
        const postgres::Value& value = parent.at(key.parentColumns[place]);
        const auto keysOnIt =
            std::ranges::count_if(table.foreignKeys, [&](const ForeignKey& each) { return has(each.columns, column); });
        const bool isFixed = row.at(column) && (keysOnIt > 1 || has(table.referredColumns, column));
        if (!value || (isFixed && row.at(column) != value)) {
            return {};
        }
        if (!isFixed) {
            assignments.push_back(sql::quoteIdentifier(column) + " = " + untypedLiteral(value));
        }
    }
    return fmt::format("{}", fmt::join(assignments, ", "));
}

} // namespace

std::optional<std::string> insertRows(Workbench& bench, const Table& table, const std::vector<RowValues>& rows)
{
    if (rows.empty() || bench.attempt(insertOf(table, rows))) {
        return std::nullopt;
    }
    const std::string refusal = bench.refusal();
    for (const RowValues& row : rows) {
        bench.attempt(insertOf(table, {&row, 1}));
    }
    return refusal;
}

bool canInsert(Workbench& bench, const Table& table, const RowValues& row)
{
    return bench.wouldAccept(insertOf(table, {&row, 1}));
}

void readRows(Workbench& bench, Table& table)
{
    Names columns{placeColumn, partitionColumn};
    std::ranges::transform(table.columns, std::back_inserter(columns), &Column::name);
    auto result = bench.attempt(fmt::format("select {} from {} order by ctid, tableoid::regclass::text limit {}",
                                            columnList(columns), table.source(), mostRowsRead));
    table.rows.clear();
    for (postgres::Row& values : std::move(result).value_or(postgres::Result()).rows) {
        RowValues& row = table.rows.emplace_back();
        for (std::size_t place = 0; place < columns.size(); ++place) {
            row[columns[place]] = std::move(values[place]);
        }
    }
}

void linkRows(Workbench& bench, Table& table, const ForeignKey& key, const Table& parent)
{
    constexpr std::size_t sharedParents = 3;
    const std::size_t count = parent.rows.size();
    for (std::size_t index = 0; index < table.rows.size(); ++index) {
        const RowValues& row = table.rows[index];
        const bool staysAlone = isOptional(table, key) && index % 4 == 3;
        for (std::size_t tries = 0; tries < count && !staysAlone; ++tries) {
            const std::string assignments =
                assignmentsOf(table, key, row, parent.rows[((index % sharedParents) + tries) % count]);
            if (!assignments.empty() && bench.attempt(fmt::format("update {} set {} where ctid = $1 and tableoid = $2",
                                                                  table.source(), assignments),
                                                      project(row, {placeColumn, partitionColumn}))) {
                break;
            }
        }
    }
    readRows(bench, table);
}

bool deleteOrphans(Workbench& bench, Table& table, const ForeignKey& key, const Table& parent)
{
    Names pairs;
    for (std::size_t place = 0; place < key.columns.size(); ++place) {
        pairs.push_back(fmt::format("child.{} = parent.{}", sql::quoteIdentifier(key.columns[place]),
                                    sql::quoteIdentifier(key.parentColumns[place])));
    }
    const auto deleted = bench.attempt(fmt::format(
        "delete from {} child where num_nulls({}) = 0 and not exists (select from {} parent where {}) returning 1",
        table.source(), columnList(key.columns), key.target == parent.name ? parent.source() : key.target.sql(),
        fmt::join(pairs, " and ")));
    if (!deleted || deleted->rows.empty()) {
        return false;
    }
    readRows(bench, table);
    return true;
}

void advanceSequences(Workbench& bench, const Table& table)
{
    for (const Column& column : table.columns) {
        if (!column.sequence.empty() && column.type.isInteger()) {
            bench.attempt(
                fmt::format("select setval($1::regclass, greatest(max({}) + 100, nextval($1::regclass))) from {}",
                            sql::quoteIdentifier(column.name), table.source()),
                {column.sequence});
        }
    }
}

} // namespace countersign::access::rows

#include "server/run/HistoryRows.h"

#include "config/HistoryTables.h"
#include "embedded/server.h"
#include "sql/Quoting.h"

#include <fmt/format.h>

namespace countersign::server {
namespace {

constexpr std::size_t mostHistoryRows = 20'000;
constexpr std::int64_t mostHistoryBytes = 64L << 20U;

/// The text of a value must read back the same on the clone, whatever either server's defaults.
void usePortableForms(postgres::Backend& backend)
{
    backend.query("SET LOCAL search_path = pg_catalog, pg_temp");
    backend.query("SET LOCAL DateStyle = 'ISO, YMD'");
    backend.query("SET LOCAL IntervalStyle = postgres");
}

void readRows(postgres::Backend& target, HistoryRows& history)
{
    const auto query = fmt::format("SELECT {} FROM ONLY {} LIMIT {}", fmt::join(history.columns, ", "), history.table,
                                   mostHistoryRows + 1);
    const auto fits = fmt::format("SELECT count(*) <= {} AND coalesce(sum(octet_length((kept.*)::text)), 0) <= {} "
                                  "FROM ({}) kept",
                                  mostHistoryRows, mostHistoryBytes, query);
    if (target.query(fits).rows.at(0).at(0) != "t") {
        throw std::runtime_error(fmt::format("{} holds more than {} rows or {} MB, which is too much for a history",
                                             history.table, mostHistoryRows, mostHistoryBytes >> 20U));
    }
    history.rows = target.query(query).rows;
}

void writeRows(postgres::Backend& clone, const HistoryRows& history)
{
    std::vector<std::string> placeholders;
    placeholders.reserve(history.columns.size());
    while (placeholders.size() < history.columns.size()) {
        placeholders.push_back(fmt::format("${}", placeholders.size() + 1));
    }
    const auto insert = fmt::format("INSERT INTO {} ({}) OVERRIDING SYSTEM VALUE VALUES ({})", history.table,
                                    fmt::join(history.columns, ", "), fmt::join(placeholders, ", "));
    for (const auto& row : history.rows) {
        clone.query(insert, row);
    }
    for (const auto& counted : clone.query(embedded::server::historySequences, {history.table}).rows) {
        clone.query(fmt::format("SELECT setval($1, max({0})) FROM {1} HAVING max({0}) > 0",
                                sql::quoteIdentifier(counted.at(0).value_or("")), history.table),
                    {counted.at(1)});
    }
}

} // namespace

std::vector<HistoryRows> readHistory(postgres::Backend& target, std::string_view homeSchema)
{
    usePortableForms(target);
    // With this, a policy that applies is an error, and is not run.
    target.query("SET LOCAL row_security = off");
    target.query("SET LOCAL lock_timeout = '2s'");

    std::vector<HistoryRows> history;
    for (const auto& known : config::historyTables) {
        const std::string schema(known.schemaGiven(homeSchema));
        HistoryRows found{.table = sql::quoteQualified(schema, known.name)};
        for (const auto& row : target.query(embedded::server::historyColumns, {schema, std::string(known.name)}).rows) {
            found.columns.push_back(sql::quoteIdentifier(row.at(0).value_or("")));
        }
        if (!found.columns.empty()) {
            readRows(target, found);
            history.push_back(std::move(found));
        }
    }
    return history;
}

void writeHistory(postgres::Backend& clone, const std::vector<HistoryRows>& history)
{
    clone.query("BEGIN");
    clone.query("SET LOCAL ROLE NONE");
    clone.query("SET LOCAL session_replication_role = replica");
    usePortableForms(clone);
    for (const auto& table : history) {
        writeRows(clone, table);
    }
    clone.query("COMMIT");
}

} // namespace countersign::server

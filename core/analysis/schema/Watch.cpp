#include "schema/Watch.h"

#include "embedded/schema.h"
#include "schema/Comparison.h"
#include "schema/Reader.h"

namespace countersign::schema {

Watch::Watch(postgres::Backend& backend, const std::vector<model::Statement>& statements)
    : m_mentions(statements)
    , m_start(Reader(backend).picture(m_mentions.names()))
{
}

void Watch::noteOwnChanges(postgres::Backend& backend)
{
    Reader reader(backend);
    const auto now = reader.versionsSince(m_start);
    m_own.merge(reader.ownAmong(changedAddresses(m_start.versions, now), m_start, now));
}

Watch::Findings Watch::compare(postgres::Backend& backend, const std::vector<model::SchemaChange>& expected) const
{
    Reader reader(backend);
    const Comparison comparison(m_start, m_own, reader.describe(m_own), m_mentions);
    Findings findings{.changes = comparison.changes(), .renewed = reader.renewedAmong(m_own, m_start)};
    std::set<std::tuple<std::string, std::string, std::string>> made;
    for (const auto& change : findings.changes) {
        made.emplace(change.kind, change.name, change.digest);
    }
    for (const auto& change : expected) {
        if (!made.contains({change.kind, change.name, change.digest}) && !comparison.isAsLeftBy(change)) {
            findings.missing = change;
            break;
        }
    }
    return findings;
}

std::optional<std::int64_t> countCatalogWrites(postgres::Backend& backend)
{
    const auto rows = backend.query(embedded::schema::catalogWrites).rows;
    return rows.empty() ? std::nullopt : std::optional<std::int64_t>(std::stoll(rows[0].at(0).value_or("0")));
}

std::int64_t countRoleUpdates(postgres::Backend& backend)
{
    const auto result =
        backend.query("select pg_catalog.pg_stat_get_xact_tuples_updated('pg_catalog.pg_authid'::pg_catalog.regclass)");
    return std::stoll(result.rows.at(0).at(0).value_or("0"));
}

bool hasDeferrableTriggers(postgres::Backend& backend)
{
    return !backend.query(embedded::schema::deferrableTriggers).rows.empty();
}

} // namespace countersign::schema

#include "impact/LockedCount.h"

#include "impact/Queries.h"
#include "postgres/Savepoint.h"

#include <fmt/format.h>

namespace countersign::impact {

namespace {

constexpr auto longestLockWait = "5s";

std::string currentSetting(postgres::Backend& backend, const std::string& name)
{
    return *backend.query("select pg_catalog.current_setting($1)", {name}).rows.at(0).at(0);
}

void lockForDiscard(postgres::Backend& backend, const Relation& relation)
{
    const auto clientsWait = currentSetting(backend, "lock_timeout");
    if (clientsWait == "0") {
        setLocally(backend, "lock_timeout", longestLockWait);
    }
    // LOCK refuses a materialized view. Reading one holds off all but a concurrent refresh.
    backend.query(relation.kind == Relation::Kind::MaterializedView
                      ? fmt::format("select from {} limit 0", relation.name)
                      : fmt::format("lock table {} in access exclusive mode", relation.ownRows()));
    setLocally(backend, "lock_timeout", clientsWait);
}

/// With row_security off, the server raises an error where it would otherwise hide rows.
std::int64_t countEveryRow(postgres::Backend& backend, const Relation& relation, Patience patience)
{
    const postgres::Savepoint settings(backend);
    setLocally(backend, "row_security", "off");
    setLocally(backend, "statement_timeout", patience == Patience::Brief ? "1s" : "2min");
    if (relation.hidesRows || !relation.isReadable) {
        setLocally(backend, "role", "none");
    }
    return *toCount(backend.query("select pg_catalog.count(*) from " + relation.ownRows()).rows.at(0).at(0));
}

} // namespace

Figure countUnderLock(postgres::Backend& backend, const Relation& relation, Patience patience)
{
    if (!relation.isPopulated) {
        return Figure::counted(0);
    }
    if (relation.hasForeignRows) {
        return Figure::unknown("its rows are on another server");
    }
    try {
        postgres::Savepoint locking(backend);
        lockForDiscard(backend, relation);
        auto figure = Figure::counted(countEveryRow(backend, relation, patience));
        if (const auto isolation = currentSetting(backend, "transaction_isolation"); !isolation.starts_with("read ")) {
            figure.doubt(
                fmt::format("a {} transaction cannot see rows that others have added since it began", isolation));
        }
        locking.keep();
        return figure;
    } catch (const postgres::QueryError& error) {
        return Figure::estimated(relation.estimatedRows, error.what());
    }
}

} // namespace countersign::impact

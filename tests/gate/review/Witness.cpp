#include "gate/review/Witness.h"

#include <future>

namespace countersign::test {

namespace {

constexpr auto startWitnessing = R"(
create schema witness;
create table witness.relations as
    select c.oid, c.relkind, c.relfilenode, c.relnatts, format('%I.%I', n.nspname, c.relname) as name,
           coalesce(pg_partition_root(c.oid), c.oid)::regclass::text as root
    from pg_class c join pg_namespace n on n.oid = c.relnamespace
    where n.nspname !~ '^(pg_|information_schema$|witness$)';
create table witness.images (relation oid, image jsonb);
create table witness.events (relation oid, operation text);
create function witness.note() returns trigger language plpgsql
    as $$ begin insert into witness.events values (tg_relid, lower(tg_op)); return null; end $$;
do $$
declare
    r record;
begin
    for r in select * from witness.relations where relkind in ('r', 'm') loop
        execute format('insert into witness.images select %s, to_jsonb(t) from only %s t', r.oid, r.name);
        if r.relkind = 'r' then
            execute format('create trigger witness after insert or update or delete on %s '
                           'for each row execute function witness.note()', r.name);
        end if;
    end loop;
end $$)";

constexpr auto heldLocks = R"(
select distinct on (r.name) r.name, l.mode
from pg_locks l join witness.relations r on r.oid = l.relation
where l.pid = $1
order by r.name, array_position(array['AccessExclusiveLock', 'ExclusiveLock', 'ShareRowExclusiveLock', 'ShareLock',
    'ShareUpdateExclusiveLock', 'RowExclusiveLock', 'RowShareLock', 'AccessShareLock'], l.mode))";

// No trigger sees DROP, TRUNCATE or a change to a whole column, so those show only in what is left.
constexpr auto compareContents = R"(
create table witness.results as
    select r.*, 0::bigint as remaining, 0::bigint as missing,
           (select count(*) from witness.images where relation = r.oid) as formerly,
           (select count(*) from witness.events where relation = r.oid and operation = 'insert') as inserted,
           (select count(*) from witness.events where relation = r.oid and operation = 'update') as updated
    from witness.relations r where relkind in ('r', 'm');
do $$
declare
    r record;
begin
    for r in select w.* from witness.results w join pg_class c using (oid) loop
        execute format('update witness.results set remaining = (select count(*) from only %1$s), missing = ('
                       'select count(*) from (select image from witness.images where relation = $1 '
                       'except all select to_jsonb(t) - $2 from only %1$s t) gone) where oid = $1', r.oid::regclass)
        using r.oid, array(select attname::text from pg_attribute where attrelid = r.oid and attnum > r.relnatts);
    end loop;
end $$;
select root || ' ' || action, sum(count)
from witness.results,
     lateral (select formerly + inserted - remaining as deleted) d,
     lateral (values ('insert', inserted), ('delete', deleted),
                     ('update', case when remaining = 0 then updated else greatest(updated, missing - deleted) end))
         tally(action, count)
where count <> 0
group by 1)";

constexpr auto replacedStorage = "select w.name from witness.results w join pg_class c using (oid) "
                                 "where c.relfilenode <> w.relfilenode and w.remaining > 0";

using LockModes = std::map<std::string, std::string>;

LockModes locksOf(int process, postgres::Connection& observer)
{
    LockModes locks;
    for (const auto& row : observer.query(heldLocks, {std::to_string(process)}).rows) {
        locks.emplace(row[0].value(), row[1].value());
    }
    return locks;
}

LockModes runInTransaction(const Database& database, const std::string& sql, const std::vector<postgres::Value>& values)
{
    auto connection = database.connect();
    connection.query("begin");
    if (values.empty()) {
        connection.executeScript(sql);
    } else {
        connection.query(sql, values);
    }
    auto locks = locksOf(connection.processId(), connection);
    connection.query("commit");
    return locks;
}

/// Its locks are gone when it ends, so they are read while it waits behind the weakest lock that stops maintenance.
LockModes runAlone(const Database& database, const std::string& sql, const std::set<std::string>& tables)
{
    using namespace std::chrono_literals;
    auto connection = database.connect();
    const auto process = connection.processId();
    // Declared before the blocker, which must let go before this is waited for.
    std::future<postgres::Result> running;
    auto blocker = database.connect();
    blocker.query("begin");
    for (const auto& table : tables) {
        blocker.query("lock table " + table + " in share update exclusive mode");
    }
    running = std::async(std::launch::async, [&] { return connection.query(sql); });
    const auto isBlocked = [&] {
        return !blocker.query("select from unnest(pg_blocking_pids($1))", {std::to_string(process)}).rows.empty();
    };
    while (running.wait_for(10ms) == std::future_status::timeout && !isBlocked()) {
    }
    auto locks = locksOf(process, blocker);
    blocker.query("commit");
    running.get();
    return locks;
}

std::set<std::string> namesIn(const postgres::Result& result)
{
    std::set<std::string> names;
    for (const auto& row : result.rows) {
        names.insert(row[0].value());
    }
    return names;
}

} // namespace

Happening witness(const Database& database, const ReviewedStatement& statement)
{
    // With no search path, every name prints with its schema.
    database.execute(std::string("set search_path = '';") + startWitnessing);
    auto connection = database.connect();
    const auto relationsOf = [&connection](const std::string& kinds) {
        return namesIn(
            connection.query("select name from witness.relations where strpos($1, relkind::text) > 0", {kinds}));
    };

    Happening happening{.tables = relationsOf("rpvm"),
                        .partitions =
                            namesIn(connection.query("select name from witness.relations where name <> root"))};
    happening.locks = statement.runsAlone ? runAlone(database, statement.sql, relationsOf("r"))
                                          : runInTransaction(database, statement.sql, statement.values);
    for (const auto& row : connection.executeScript(compareContents).rows) {
        happening.rows.emplace(row[0].value(), std::stoll(row[1].value()));
    }
    happening.rewrites = namesIn(connection.query(replacedStorage));
    connection.executeScript("set client_min_messages = warning; drop schema witness cascade");
    return happening;
}

} // namespace countersign::test

#include "access/rows/Population.h"
#include "analysis/twin/Twinned.h"
#include "postgres/Savepoint.h"
#include "sql/Quoting.h"

#include <fmt/format.h>

#include <algorithm>

namespace countersign::test {

class PopulationTest : public QObject {
    Q_OBJECT

    std::optional<Database> m_database;
    std::optional<postgres::Connection> m_connection;

    static std::string valueOf(postgres::Backend& backend, std::string_view query)
    {
        return backend.query(query).rows.at(0).at(0).value_or("NULL");
    }

    static access::PopulationPlan planFor(postgres::Backend& backend, access::Identity identity)
    {
        access::PopulationPlan plan{.identities = {std::move(identity)}};
        for (const auto& row : backend
                                   .query("select relnamespace::regnamespace, relname from pg_class where relkind in "
                                          "('r', 'p', 'm') and oid >= 16384")
                                   .rows) {
            plan.tables.insert({row[0].value_or(""), row[1].value_or("")});
        }
        return plan;
    }

    /// Adds the tables to one of people, until the end of the test.
    access::PopulationPlan planWith(const QString& tables)
    {
        m_connection->executeScript("create table people (id uuid primary key, email text not null unique);" +
                                    tables.toStdString());
        return planFor(*m_connection, {{"public", "people"}, "id"});
    }

    static std::string insertOf(const access::Name& table, const access::RowValues& row)
    {
        std::vector<std::string> columns;
        std::vector<std::string> values;
        for (const auto& [column, value] : row) {
            columns.push_back(sql::quoteIdentifier(column));
            values.push_back(value ? sql::quoteLiteral(*value) : "null");
        }
        return fmt::format("insert into {} ({}) overriding system value values ({})", table.sql(),
                           fmt::join(columns, ", "), fmt::join(values, ", "));
    }

    /// Has the server itself check each foreign key, by adding it anew, and each new row. Throws what it refuses.
    static void validate(postgres::Backend& backend, const access::Population& population,
                         const access::PopulationPlan& plan)
    {
        for (const auto& row :
             backend
                 .query("select format('alter table %s add %s', conrelid::regclass, pg_get_constraintdef(oid)) "
                        "from pg_constraint where contype = 'f' and conparentid = 0")
                 .rows) {
            const postgres::Savepoint undone(backend);
            backend.query(row[0].value_or(""));
        }
        for (const access::Name& table : plan.tables) {
            for (const access::RowValues& row : population.newRows(table)) {
                const postgres::Savepoint undone(backend);
                backend.query(insertOf(table, row));
            }
        }
    }

    static void verifyAll(postgres::Backend& backend, const QString& claims)
    {
        for (const QString& claim : claims.split(';')) {
            QVERIFY2(valueOf(backend, "select " + claim.toStdString()) == "t", qPrintable(claim));
        }
    }

private slots:
    void initTestCase()
    {
        m_database.emplace(Database::Content::Empty);
        m_connection.emplace(m_database->superuserUrl());
    }

    void init() { m_connection->query("begin"); }
    void cleanup() { m_connection->query("rollback"); }

    void cleanupTestCase()
    {
        m_connection.reset();
        m_database.reset();
    }

    void theFixtureGetsTheRowsThatShowFaults()
    {
        const Database target(Database::Content::Fixture);
        twin::Twin twin(twin::Options{.targetUrl = target.url()});
        auto clone = cloneOf(twin);
        postgres::Backend& backend = clone.backend();
        backend.query("set role none");
        auto plan = planFor(backend, {{"auth", "users"}, "id"});
        plan.mentioned = {"id", "user_id", "team_id", "role", "owner_id", "author_id", "is_public", "updated_at"};
        for (plan.seed = 1; plan.seed <= 3; ++plan.seed) {
            backend.query("begin");
            const access::Population population(backend, plan);
            validate(backend, population, plan);
            verifyAll(backend, R"(
                count(*) = 6 from auth.users;
                exists (select id from auth.users except select user_id from memberships);
                count(distinct role) = 3 from (select min(role) as role from memberships group by user_id having count(*) = 1) sole;
                exists (select from memberships group by user_id having count(distinct role) = 3);
                not exists (select from memberships group by user_id having count(*) = (select count(*) from teams));
                not exists (select id from teams except select team_id from documents);
                count(distinct coalesce(m.role::text, 'outsider')) = 4 from comments c join documents d on d.id = c.document_id
                    left join memberships m on (m.team_id, m.user_id) = (d.team_id, c.author_id) where c.author_id is not null;
                exists (select from comments where author_id is null);
                exists (select from notes group by owner_id having count(distinct (is_public, updated_at < now() - interval '9 years')) = 4);
                exists (select from notes where updated_at > now() + interval '9 years');
                not exists (select id from teams intersect select id from documents);
                exists (select from private.events_2025) and exists (select from private.events_2026);
                count(*) <= 24 from notes;
                current_setting('session_replication_role') = 'origin')");
            backend.query("rollback");
        }

        const access::Population committed(backend, plan);
        auto other = clone.connect();
        QCOMPARE(valueOf(other, "select count(*) from auth.users"), "6");
    }

    void everyTableIsFilled_data()
    {
        QTest::addColumn<QString>("tables");
        QTest::addColumn<QString>("claims");
        QTest::newRow("listed values")
            << "create table t (s varchar(9) not null check (s in ('a', 'b', 'c''d', 'e', 'f', 'g')), n int check (n "
               "between -3 and 5))"
            << "count(distinct s) = 6 and min(n) = -3 and max(n) = 5 and bool_or(n is null) from t";
        QTest::newRow("patterns")
            << R"(create table t (a text not null unique check (a ~ '^[A-Z]{2}-\d{4}(x|yz)?$'), b text not null check (b like 'sk\_%'),
                                        c text not null check (c similar to '(ab|cd)+_[0-9]'), d text not null unique check (d ~* '^[^@\s]+@[[:alnum:].-]+\.[a-z]{2,}$'),
                                        e char(2) primary key, f text not null check (length(f) = 64), g text not null check (g = upper(g) and length(g) > 10)))"
            << "count(*) >= 4 from t";
        QTest::newRow("domains")
            << "create domain code as text not null check (value ~ '^#[0-9a-f]{6}$'); create domain shade as code; "
               "create domain part as numeric(3, 2) check (value > 0 and value < 1);"
               "create table t (a shade, b part not null, c code[] not null)"
            << "count(distinct a) > 1 and count(distinct b) > 1 from t";
        QTest::newRow("checks on several columns")
            << "create table t (a uuid references people, b uuid references people, c int, check (num_nonnulls(a, b, "
               "c) = 1), opens timestamptz not null, closes timestamptz not null,"
               "check (closes > opens), state text not null check (state in ('open', 'done')), done_on date, check "
               "((state = 'done') = (done_on is not null)))"
            << "count(a) > 0 and count(b) > 0 and count(c) > 0 and count(distinct state) = 2 from t";
        QTest::newRow("look-alike columns")
            << "create table t (a uuid not null references people, b uuid not null references people)"
            << "bool_or(a = b) and bool_or(a <> b) and count(distinct (a, b)) > count(distinct a) from t";
        QTest::newRow("ids without a foreign key")
            << "create table t (owner_id uuid not null, created_by text not null, keeper uuid, readers uuid[] not "
               "null, invited_email text, details jsonb)"
            << "bool_and(owner_id in (select id from people) and created_by::uuid in (select id from people)) from t; "
               "exists (select from t, people where keeper = id);"
               "exists (select from t, people where id = any (readers) and id <> owner_id); exists (select from t, "
               "people where invited_email = email)";
        QTest::newRow("memberships with no key")
            << "create table g (id serial primary key); create table m (id serial primary key, g int not null "
               "references g, p uuid not null references people, is_admin bool not null)"
            << "exists (select id from people except select p from m); exists (select from m group by p having not "
               "bool_or(is_admin) and count(*) = 1)";
        QTest::newRow("memberships that name an inviter")
            << "create table g (id serial primary key); create table m (inviter uuid references people, g int "
               "references g, p uuid references people, primary key (g, p))"
            << "exists (select id from people except select p from m); not exists (select from m group by p having "
               "count(*) = (select count(*) from g))";
        QTest::newRow("profiles with many roles")
            << "create type rank as enum ('a', 'b', 'c', 'd', 'e', 'f', 'g'); create table t (id uuid primary key "
               "references people, rank rank not null)"
            << "count(distinct rank) = 7 from t";
        QTest::newRow("a list of the privileged") << "create table admins (id uuid primary key references people)"
                                                  << "count(*) = 3 from admins";
        QTest::newRow("composite keys")
            << "create table o (id int primary key); create table p (o int references o, id int, primary key (o, id));"
               "create table m (o int references o, who uuid references people, primary key (o, who));"
               "create table t (o int not null, p int not null, who uuid, foreign key (o, p) references p, foreign key "
               "(o, who) references m)"
            << "count(distinct o) > 1 and count(who) between 1 and count(*) - 1 from t";
        QTest::newRow("people of a tenant")
            << "create table o (id int primary key); alter table people add o int not null references o; create table "
               "site (id int primary key, o int not null references o);"
               "create table t (site int not null references site, who uuid references people, state text not null "
               "check (state in ('a', 'b', 'c', 'd', 'e')))"
            << "count(distinct state) filter (where s.o = p.o) = 5 and bool_or(s.o <> p.o) from t join site s on s.id "
               "= site join people p on p.id = who";
        QTest::newRow("trees")
            << "create table t (id int primary key, parent int references t check (parent <> id), kind text not null "
               "check (kind in ('post', 'reply')), check ((kind = 'reply') = (parent is not null)));"
               "create table u (id int primary key, root int not null references u)"
            << "count(distinct kind) = 2 from t; exists (select from t a join t b on a.parent = b.id where b.parent is "
               "not null)";
        QTest::newRow("circles")
            << "create table a (id int primary key, b int not null); create table b (id int primary key, a int not "
               "null references a); alter table a add foreign key (b) references b;"
               "create table o (id int primary key, boss uuid not null references people); alter table people add o "
               "int references o"
            << "count(distinct b) > 1 from a; count(o) > count(distinct o) from people";
        QTest::newRow("unique and exclusion constraints")
            << "create extension btree_gist; create table t (room int not null, during tstzrange not null, exclude "
               "using gist (room with =, during with &&), name text not null,"
               "rank int not null unique deferrable, who uuid not null references people, is_main bool not null); "
               "create unique index on t (lower(name)); create unique index on t (who) where is_main"
            << "count(distinct rank) = count(*) and count(distinct is_main) = 2 and bool_or(during @> now()) from t";
        QTest::newRow("generated columns")
            << "create table t (id int generated always as identity primary key, n serial, a int not null, b int "
               "generated always as (100 / a) stored check (b > 0))"
            << "nextval('t_id_seq') > max(id) and nextval('t_n_seq') > max(n) from t";
        QTest::newRow("types") << "create extension citext; create extension hstore; create extension ltree; create "
                                  "type pair as (a int, b text); create type mood as enum ('up', 'down');"
                                  "create table t (a json, b bytea, c inet, d cidr, e macaddr, f interval, g time, h "
                                  "timetz, i money, j bit(3), k varbit, l point, m polygon, n tsvector, o int4range,"
                                  "p datemultirange, q citext, r hstore, s ltree, u pair, v mood[], w float4, x "
                                  "numeric(2, 1), y \"char\", z int2[], \"Odd \"\"one\" name)"
                               << "bool_and(filled) from (select bool_or(value <> 'null') as filled from t, "
                                  "jsonb_each(to_jsonb(t)) group by key) columns";
        QTest::newRow("partitions")
            << "create table t (id bigint, who uuid not null references people, region text, at timestamptz not null) "
               "partition by list (region);"
               "create table t_eu partition of t for values in ('eu', 'uk') partition by range (at); create table "
               "t_old partition of t_eu for values from (minvalue) to ('2001-01-01');"
               "create table t_day partition of t_eu for values from ('2011-01-01') to ('2011-01-02'); create table "
               "t_null partition of t for values in (null);"
               "create table t_rest partition of t default partition by hash (id); create table t_0 partition of "
               "t_rest for values with (modulus 2, remainder 0);"
               "create table t_1 partition of t_rest for values with (modulus 2, remainder 1)"
            << "count(distinct tableoid) = 5 from t";
        QTest::newRow("materialized views")
            << "create materialized view z as select id from people with no data; create view y as select * from z; "
               "create materialized view a as select * from y with no data"
            << "count(*) = 6 from a";
        QTest::newRow("rows that are there")
            << "create table t (id int primary key, kind text not null); insert into t values (1, 'seeded');"
               "create function relabel() returns trigger language plpgsql as 'begin new.kind := ''changed''; return "
               "new; end';"
               "create trigger relabel before insert on t for each row execute function relabel()"
            << "count(*) > 1 and bool_or(kind = 'seeded') and not bool_or(kind = 'changed') from t";
    }

    void everyTableIsFilled()
    {
        QFETCH(const QString, tables);
        QFETCH(const QString, claims);
        const auto plan = planWith(tables);
        const access::Population population(*m_connection, plan);
        for (const access::Name& table : plan.tables) {
            QCOMPARE(QString::fromStdString(table.name + population.whyEmpty(table).value_or("")),
                     QString::fromStdString(table.name));
            const bool isView = valueOf(*m_connection, "select relkind from pg_class where oid = '" + table.sql() +
                                                           "'::regclass") == "m";
            QVERIFY2(isView || !population.newRows(table).empty(), table.name.c_str());
        }
        validate(*m_connection, population, plan);
        verifyAll(*m_connection, claims);
    }

    void constantsAreTaken()
    {
        auto plan = planWith("create table t (label text not null, amount int not null, at timestamptz not null, "
                             "details jsonb not null, unmentioned text)");
        plan.mentioned = {"label", "amount", "at", "details"};
        plan.constants = {
            "gold", "%@corp.example", "4711", "90 days", "2031-05-06", "7c1e5b0a-93d4-4f62-a8b7-2d60e4c9f315", "tier"};
        QVERIFY(access::Population(*m_connection, plan).untakenConstants().empty());
        verifyAll(*m_connection, R"(
            exists (select from people where id = '7c1e5b0a-93d4-4f62-a8b7-2d60e4c9f315');
            bool_or(label = 'gold') and bool_or(label like '_%@corp.example' and label not like '\%%') from t;
            array_agg(amount) @> '{4710, 4711, 4712}' and bool_or(details ->> 'tier' = 'gold') from t;
            bool_or(at = '2031-05-06') and bool_or(now() - at between '80 days' and '90 days') from t;
            not bool_or(unmentioned = 'gold') from t)");
    }

    void aConstantThatFitsNowhereIsReported()
    {
        auto plan = planWith("create table t (label text not null check (label in ('a', 'b')))");
        plan.mentioned = {"label"};
        plan.constants = {"a", "c"};
        QVERIFY(access::Population(*m_connection, plan).untakenConstants() == std::set<std::string>{"c"});
    }

    void anEmptyTableSaysWhy()
    {
        const auto plan =
            planWith("create table t (code text primary key check (md5(code) like '000000000000%')); create table u "
                     "(code text not null references t);"
                     "create table v (code text references t); create table w (a int not null, b int not null, check "
                     "(a < b and b < a));"
                     "create table x (a int) partition by list (a); create table y (a int, check (false))");
        const access::Population population(*m_connection, plan);
        const auto why = [&](const char* table) {
            return QString::fromStdString(population.whyEmpty({"public", table}).value_or(""));
        };
        QCOMPARE(why("t"), "no value was found that column code accepts");
        QCOMPARE(why("u"), "it refers to public.t, which has no rows");
        QCOMPARE(why("v"), "");
        QCOMPARE(why("w"), "no values were found that meet ((a < b) AND (b < a))");
        QCOMPARE(why("x"), "it has no partitions");
        QVERIFY(why("y").contains("y_check"));
    }

    void aBackendWithoutThePowersFillsNothing()
    {
        const auto plan = planWith("set local role anon");
        QVERIFY(access::Population(*m_connection, plan)
                    .whyEmpty({"public", "people"})
                    .value_or("")
                    .find("permission denied") != std::string::npos);
        QCOMPARE(valueOf(*m_connection, "select current_user"), "anon");
    }

    void updatesAreOfferedEachValue()
    {
        const auto plan = planWith("create type mood as enum ('up', 'down'); create table t (who uuid references "
                                   "people, mood mood not null, code text not null unique)");
        const access::Population population(*m_connection, plan);
        QCOMPARE(population.valuesFor({"public", "t"}, "who").size(), 7U);
        QCOMPARE(population.valuesFor({"public", "people"}, "id").size(), 7U);
        QVERIFY((population.valuesFor({"public", "t"}, "mood") == std::vector<postgres::Value>{"up", "down"}));
        const auto codes = population.valuesFor({"public", "t"}, "code");
        QCOMPARE(codes.size(), 1U);
        QVERIFY(m_connection->query("select from t where code = $1", codes).rows.empty());
    }

    void theSeedDecidesTheRows()
    {
        auto plan =
            planWith("create table t (id serial primary key, who uuid references people, flag bool, label text)");
        const auto rowsWith = [&](std::uint64_t seed) {
            const postgres::Savepoint undone(*m_connection);
            plan.seed = seed;
            const access::Population population(*m_connection, plan);
            return valueOf(*m_connection, "select array_agg(t order by id) from t");
        };
        QVERIFY(rowsWith(1) == rowsWith(1));
        QVERIFY(rowsWith(1) != rowsWith(2));
    }
};

COUNTERSIGN_TEST(PopulationTest)

} // namespace countersign::test

#include "PopulationTest.moc"

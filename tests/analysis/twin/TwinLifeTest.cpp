#include "analysis/twin/Twinned.h"

#include <future>

namespace countersign::test {

class TwinLifeTest : public QObject {
    Q_OBJECT

    static QString noteOf(twin::Options options)
    {
        return QString::fromStdString(std::get<twin::Unavailable>(twin::Twin(std::move(options)).clone({})).note);
    }

private slots:
    void hasTheSchemaAndNoRows()
    {
        const Database database;
        database.execute("create function pick(a int) returns int language sql "
                         "begin atomic select 1; select case when a > 0 then 1 end; end; "
                         "create rule twice as on insert to notes do also (notify a; notify b)");
        twin::Twin twin({.targetUrl = database.url()});
        auto clone = cloneOf(twin, {.searchPath = {"private", "public"}, .settings = {{"TimeZone", "Asia/Tokyo"}}});
        QVERIFY2(clone.missing().empty(), clone.missing().empty() ? "" : clone.missing().front().describe().c_str());
        QCOMPARE(valueIn(clone, "select concat_ws(' ', current_user, current_schema, current_setting('TimeZone'), "
                                "(select count(*) from teams), pick(1))"),
                 "migrator private Asia/Tokyo 0 1");
        const auto* const relations =
            "select string_agg(concat_ws(' ', relname, relowner::regrole, relrowsecurity, "
            "(select array_agg(a::text order by a::text) from unnest(relacl) a)), ',' order by relname) "
            "from pg_class where relnamespace::regnamespace::text in ('public', 'private', 'auth')";
        QCOMPARE(valueIn(clone, relations), QString::fromStdString(database.value(relations)));
    }

    void followsTheTargetAndForgetsRehearsals()
    {
        const Database database;
        twin::Twin twin({.targetUrl = database.url()});
        VERIFY_OUTCOME(cloneOf(twin).apply("drop table notes cascade"), "applied");
        VERIFY_OUTCOME(cloneOf(twin).apply("drop table notes cascade"), "applied");
        VERIFY_OUTCOME(cloneOf(twin).apply("drop table later"), "failed 42P01");
        database.execute("create table later ()");
        VERIFY_OUTCOME(cloneOf(twin).apply("drop table later"), "applied");
    }

    void bindsValuesAndShowsLocks()
    {
        const Database database(Database::Content::Empty);
        database.execute("create type mood as enum ('calm'); create table t (a text)");
        twin::Twin twin({.targetUrl = database.url()});
        auto clone = cloneOf(twin);
        const auto mood = static_cast<postgres::Oid>(std::stoul(database.value("select 'mood'::regtype::oid")));
        VERIFY_OUTCOME(clone.apply("insert into t select pg_typeof($1) || $2 || '$1'", {{"calm", mood}, {"'\\"}}),
                       "applied");
        QCOMPARE(valueIn(clone, "table t"), "mood'\\$1");

        clone.backend().query("begin");
        VERIFY_OUTCOME(clone.apply("alter table t add b int"), "applied");
        const twin::Lock expected{valueIn(clone, "select 't'::regclass::oid").toUInt(), "AccessExclusiveLock"};
        QCOMPARE(std::ranges::count(clone.locks(), expected), 1);
    }

    void servesManyThreads()
    {
        const Database database(Database::Content::Empty);
        twin::Twin twin({.targetUrl = database.url()});
        std::vector<std::future<twin::Outcome>> outcomes(4);
        for (auto& outcome : outcomes) {
            outcome = std::async(std::launch::async, [&] {
                const auto first = cloneOf(twin);
                return cloneOf(twin).apply("create role contested");
            });
        }
        for (auto& outcome : outcomes) {
            VERIFY_OUTCOME(outcome.get(), "applied");
        }
    }

    void comesBackAfterACrash()
    {
        const Database database;
        twin::Twin twin({.targetUrl = database.url()});
        {
            auto clone = cloneOf(twin);
            QCOMPARE(::kill(valueIn(clone, "select pg_backend_pid()").toInt(), SIGKILL), 0);
            VERIFY_OUTCOME(clone.apply("select"), "unknown");
        }
        VERIFY_OUTCOME(cloneOf(twin).apply("truncate notes"), "applied");
    }

    void saysWhyItIsUnavailable()
    {
        const Database database(Database::Content::Empty);
        const os::TemporaryDirectory empty;
        QVERIFY(noteOf({.targetUrl = database.url(), .isEnabled = false}).contains("twin = false"));
        QVERIFY(noteOf({.targetUrl = database.url(), .programs = empty.path()}).contains("set postgres_bin"));
    }

    void leavesOutWhatItsRoleCannotRead()
    {
        const Database database;
        postgres::Connection(database.superuserUrl()).executeScript("create table \"Sealed*\" ()");
        twin::Twin twin({.targetUrl = database.url()});
        auto clone = cloneOf(twin);
        VERIFY_OUTCOME(clone.apply("drop table if exists \"Sealed*\""), "unknown.*may not read it");
        VERIFY_OUTCOME(clone.apply("alter table notes add extra int"), "applied");
    }

    void aMissingExtensionMakesUnknownOnlyWhatDependsOnIt()
    {
        const Database database(Database::Content::Empty);
        // Under another name it is an extension that no machine has, whichever PostgreSQL runs the test.
        postgres::Connection(database.superuserUrl())
            .executeScript("create extension cube; update pg_extension set extname = 'shapes' where extname = 'cube'");
        database.execute("create table plain (id int primary key); create table apart (); "
                         "create table drawings (plain_id int references plain, outline cube)");
        twin::Twin twin({.targetUrl = database.url()});
        auto clone = cloneOf(twin);
        VERIFY_OUTCOME(clone.apply("alter table plain add note text"), "applied");
        VERIFY_OUTCOME(clone.apply("alter table plain add note text"), "failed 42701");
        VERIFY_OUTCOME(clone.apply("drop table apart cascade"), "applied");
        VERIFY_OUTCOME(clone.apply("alter table plain add s cube"), "unknown.*extension shapes.*not installed");
        VERIFY_OUTCOME(clone.apply("alter table drawings add note text"), "unknown.*table public.drawings");
        VERIFY_OUTCOME(clone.apply("create table drawings ()"), "unknown.*table public.drawings");
        VERIFY_OUTCOME(clone.apply("drop table plain cascade"), "unknown.*drawings");
    }
};

COUNTERSIGN_TEST(TwinLifeTest)

} // namespace countersign::test

#include "TwinLifeTest.moc"

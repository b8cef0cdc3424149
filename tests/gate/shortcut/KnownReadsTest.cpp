#include "session/shortcut/KnownReads.h"
#include "catalog/Loader.h"
#include "gate/support/Gated.h"

namespace countersign::test {

class KnownReadsTest : public QObject {
    Q_OBJECT

    /// Counts the patterns that it has had to judge.
    struct Cache {
        bool knows(std::string_view sql, const std::vector<postgres::Oid>& types = {})
        {
            const auto grounds = [this] {
                ++judgements;
                return session::KnownReads::Grounds{context, [](std::string_view text) { return std::string(text); }};
            };
            return !reads.find(sql, types, grounds).expired();
        }

        bool learns(std::string_view sql, const std::vector<postgres::Oid>& types = {})
        {
            // Once to be seen, once to be judged, and once more where that has to be by its whole text.
            return knows(sql, types) || knows(sql, types) || knows(sql, types);
        }

        classify::Context context;
        session::KnownReads reads;
        int judgements = 0;
    };

    classify::Context m_context;

private slots:
    void initTestCase()
    {
        const Database database;
        database.execute(R"(
            create function wipe() returns boolean language sql as 'delete from notes returning true';
            create function over(integer) returns boolean language sql as 'select true';
            create function over(bigint) returns boolean language sql as 'select wipe()';
            create domain wiping as text check (wipe()))");
        postgres::Connection connection(database.url());
        connection.query("begin");
        m_context = {.snapshot = catalog::load(connection), .sensitive = {"private.invoices"}};
    }

    void judgesAPatternOnce()
    {
        Cache cache{m_context};
        QVERIFY(!cache.knows("select * from teams where id = 1 and name <> 'a' and 0.5 < 1 limit 5"));
        QCOMPARE(cache.judgements, 0);
        QVERIFY(cache.knows("select * from teams where id = 22 and name <> 'it''s' and .25 < 0 limit 7"));
        QVERIFY(cache.knows("select * from teams where id = 333 and name <> '; drop table x --' and 3. < 9 limit 0"));
        QCOMPARE(cache.judgements, 1);
        cache.reads.clear();
        QVERIFY(!cache.knows("select * from teams where id = 1 and name <> 'a' and 0.5 < 1 limit 5"));
    }

    void keepsWhatCanChangeAVerdict_data()
    {
        QTest::addColumn<QString>("harmless");
        QTest::addColumn<QString>("other");
        const auto row = [](const char* name, const char* harmless, const char* other) {
            QTest::newRow(name) << harmless << other;
        };
        row("the table of statistics", "select * from pg_stats where tablename = 'teams'",
            "select * from pg_stats where tablename = 'invoices'");
        row("a backslash", "select 'a', ' , wipe() --'", R"(select 'a\', ' , wipe() --')");
        row("a string that is not closed", "select 'a'", "select 'a''");
        row("a continued string", "select 'a'", "select 'a'\n'b'");
        row("a prefix", "select e'a'", "select e'b'");
        row("a hexadecimal number", "select 1 x1f", "select 0x1f");
        row("a wider number", "select 1", "select 3000000000");
        row("the least integer", "select -2147483649", "select -2147483648");
        row("a number in a comment", "select /* 1 */ 2", "select /* 3 */ 2");
        row("a string in a name", R"(select 1 as " 'a' ")", R"(select 1 as " '", wipe() as "' ")");
        row("a string in dollar quotes", "select $$ 'a' $$", "select $$ '$$, wipe(), $$' $$");
        row("a precision that chooses a type", "select 1::float(20)", "select 1::float(40)");
    }

    void keepsWhatCanChangeAVerdict()
    {
        QFETCH(QString, harmless);
        QFETCH(QString, other);
        Cache cache{m_context};
        QVERIFY(cache.learns(harmless.toStdString()));
        QVERIFY(!cache.knows(other.toStdString()));
    }

    void neverKnowsWhatDoesMoreThanRead_data()
    {
        QTest::addColumn<QString>("sql");
        for (const char* sql :
             {"select wipe()", "select over(3000000000)", "select 'a'::wiping", "select * from private.invoices",
              "select 1; select 2", "select * from nowhere", "select countersign.rules()", "select 1 into made",
              "select set_config('app.mark', 'a', false)", "select pg_export_snapshot()",
              "select * from teams for update", "with gone as (delete from notes returning 1) select 1", "begin",
              "show transaction_read_only", "selec 1", ""}) {
            QTest::newRow(sql) << sql;
        }
    }

    void neverKnowsWhatDoesMoreThanRead()
    {
        QFETCH(QString, sql);
        QVERIFY(!Cache{m_context}.learns(sql.toStdString()));
    }

    void tellsDeclaredTypesApart()
    {
        Cache cache{m_context};
        QVERIFY(cache.learns("select $1", {23}));
        QVERIFY(!cache.knows("select $1", {25}));
        QVERIFY(!cache.knows("select $1"));
    }

    void keepsOnlySoMuch()
    {
        Cache cache{m_context};
        QVERIFY(cache.learns("select 1"));
        for (int pattern = 0; pattern < 1000; ++pattern) {
            cache.knows("select c" + std::to_string(pattern) + std::string(8000, 'x'));
        }
        QVERIFY(!cache.knows("select 1"));
    }
};

COUNTERSIGN_TEST(KnownReadsTest)

} // namespace countersign::test

#include "KnownReadsTest.moc"

#include "Trial.h"
#include "support/Registry.h"

#include <QRegularExpression>

using namespace countersign;

class ReviewTest : public QObject {
    Q_OBJECT

private slots:
    void showsSizesAndTheWayOfACascade();
    void namesAForeignKeyThatBlocks();
    void listsDiscards();
    void looksInsideCopy();
    void bindsValuesWithTheirTypes();
    void leavesUnreadableValuesUnknown();
    void samplesValuesAsTheyWouldBeStored();
    void samplesNoValueThatItCannotKnow();
    void samplesNewRows();
    void cutsLongValuesVisibly();
    void takesOnRoleAndSettingsAndGivesThemBack();
    void reportsARoleThatItCannotTakeOn();
    void fallsBackOnThePlanner();
    void attemptsNoHopelessCount();
    void doesNotWaitForLocks();
    void sendsOnlyReads();
    void judgesAccess_data();
    void judgesAccess();
    void stopsWhenAsked();

private:
    test::Database m_database;
};

void ReviewTest::showsSizesAndTheWayOfACascade()
{
    const auto rows = test::Trial(m_database).review("delete from documents where team_id = 8").impact.rows;
    const auto counted = model::Basis::Counted;
    const std::vector<model::RowChange> expected{
        {"public.documents", model::RowAction::Delete, 20, counted, "", 160, counted, ""},
        {"public.comments", model::RowAction::Delete, 100, counted, "", 800, counted, "public.documents"}};
    QVERIFY(rows == expected);
}

void ReviewTest::namesAForeignKeyThatBlocks()
{
    test::Trial trial(m_database);
    QCOMPARE(test::notesOf(trial.review("delete from teams where id = 1")),
             "Statement 1 will fail on the foreign key invoices_team_id_fkey: 3 rows of private.invoices would lose "
             "the row of public.teams that they refer to.");
    QCOMPARE(test::notesOf(trial.review("delete from teams where id = 8")), "");
    QVERIFY_THROWS_EXCEPTION(postgres::QueryError, trial.run("delete from teams where id = 1"));
}

void ReviewTest::listsDiscards()
{
    auto impact = test::Trial(m_database).review("truncate documents cascade; drop table notes").impact;
    for (auto& discard : impact.discards) {
        QVERIFY(discard.bytes > 0);
        discard.bytes.reset();
    }
    const std::vector<model::Discard> expected{
        {0, "public.documents", false}, {0, "public.comments", false}, {1, "public.notes", true}};
    QVERIFY(impact.discards == expected);
    QCOMPARE(impact.rows.at(1).through, "public.documents");
    QVERIFY(!impact.isRehearsed);
    QVERIFY(impact.notes.back().starts_with("The change was not rehearsed"));
}

void ReviewTest::looksInsideCopy()
{
    const auto evidence =
        test::Trial(m_database).review("copy (delete from notes where id < 4 returning id) to stdout");
    QCOMPARE(test::describe(evidence.impact.rows), "public.notes delete 3");
}

void ReviewTest::bindsValuesWithTheirTypes()
{
    constexpr postgres::Oid text = 25;
    constexpr postgres::Oid numeric = 1700;
    test::Trial trial(m_database);
    auto subject = trial.subject("update teams set name = $1 where id < $3 and $2 is null");
    subject.request.statements[0].parameters = {"'); drop table notes; --", std::nullopt, "1.5"};
    subject.statements[0].parameterTypes = {text, text, numeric};

    const auto impact = trial.review(subject).impact;
    QCOMPARE(test::describe(impact.rows), "public.teams update 1");
    QCOMPARE(test::describe(impact.samples.at(0)), "1|Team 1 -> 1|'); drop table notes; --");
}

void ReviewTest::leavesUnreadableValuesUnknown()
{
    test::Trial trial(m_database);
    auto subject = trial.subject("delete from notes where body = $1");
    subject.request.statements[0].parameters = {"\\x01"};
    subject.statements[0].hasReadableValues = false;
    QCOMPARE(test::describe(trial.review(subject).impact.rows), "public.notes delete ?");
}

void ReviewTest::samplesValuesAsTheyWouldBeStored()
{
    test::Trial trial(m_database,
                      "create table t (n int, price numeric(5, 2), ok bool, day date, tags text[], gone text);"
                      "insert into t values (1, 1, true, null, '{a}', 'x')");
    const std::string update = "update t set n = 2.6, (price, ok) = (n / 3.0, 'no'), gone = null, "
                               "(day, tags) = (select date 'Jan 2 2026', tags || name) from teams where id = n + 1";
    const auto sample = trial.review(update).impact.samples.at(0);
    QCOMPARE(test::describe(sample), R"(1|1.00|t|NULL|{a}|x -> 3|0.33|f|2026-01-02|{a,"Team 2"}|NULL)");

    trial.connection().query(update);
    QVERIFY(trial.connection().query("table t").rows.at(0) == sample.rows.at(0).after);
}

void ReviewTest::samplesNoValueThatItCannotKnow()
{
    test::Trial trial(m_database, "create table t (a int, b int generated always as (a + 1) stored, c float8, "
                                  "d timestamptz, e int default 4, f int[]); insert into t (a) values (1)");
    const auto sample =
        trial.review("update t set a = 5, c = random(), d = now(), e = default, f[1] = 1").impact.samples.at(0);
    QCOMPARE(sample.unknownColumns, (std::vector<std::string>{"b", "c", "d", "e", "f"}));
    QCOMPARE(sample.rows.at(0).after.at(0).value(), "5");

    const auto stamped = trial.review("update private.preferences set value = 'light'").impact.samples.at(0);
    QCOMPARE(stamped.unknownColumns, std::vector<std::string>{"updated_at"});
}

void ReviewTest::samplesNewRows()
{
    test::Trial trial(m_database, "create table t (id int primary key, price numeric(5, 2), at timestamptz);"
                                  "insert into t values (1, 1)");
    const auto listed = trial.review("insert into t (at, price, id) values (now(), 1 / 3.0, 2.6), (null, '2', 4)");
    QCOMPARE(test::describe(listed.impact.samples.at(0)), " -> 3|0.33|NULL\n -> 4|2.00|NULL");
    QCOMPARE(listed.impact.samples.at(0).unknownColumns, std::vector<std::string>{"at"});

    const auto samplesOf = [&trial](const std::string& sql) {
        QStringList samples;
        for (const auto& sample : trial.review(sql).impact.samples) {
            samples << test::describe(sample);
        }
        return samples.join("; ");
    };
    QCOMPARE(samplesOf("insert into t select id + 1, 7 from t"), " -> 2|7.00|NULL");
    QCOMPARE(samplesOf("insert into t select id + 1, random() from t"), "");
    QCOMPARE(samplesOf("insert into t values (1, 5), (2, 6) on conflict (id) do update set price = excluded.price"),
             " -> 2|6.00|NULL; 1|1.00|NULL -> 1|5.00|NULL");
    QCOMPARE(
        samplesOf("merge into t using generate_series(1, 2) n on id = n when not matched then insert values (n, n)"),
        " -> 2|2.00|NULL");
}

void ReviewTest::cutsLongValuesVisibly()
{
    test::Trial trial(m_database, "create table t as select repeat('é', 200) a, repeat('é', 5000) b from teams");
    const auto sample = trial.review("delete from t").impact.samples.at(0);
    const auto longest = QString("é").repeated(200);
    QCOMPARE(sample.rows.size(), 5U);
    QCOMPARE(test::describe(sample).section('\n', 0, 0), longest + "|" + longest + "…");
}

void ReviewTest::takesOnRoleAndSettingsAndGivesThemBack()
{
    test::Trial trial(m_database, "grant select, delete on private.events to anon");
    const std::string state = "select concat_ws(' ', current_user, current_setting('DateStyle'), "
                              "current_setting('search_path'), current_setting('statement_timeout'), "
                              "current_setting('transaction_read_only'))";
    const auto before = trial.value(state);
    auto subject = trial.subject("delete from events where at < '05/06/2025' and current_user = 'anon'");
    subject.request.target.role = "anon";
    subject.request.settings = {{"DateStyle", "ISO, DMY"}, {"statement_timeout", "1"}};
    subject.context.searchPath = {"pg_catalog", "private"};

    QCOMPARE(test::describe(trial.review(subject).impact.rows), "private.events delete 3");
    QCOMPARE(trial.value(state), before);
}

void ReviewTest::reportsARoleThatItCannotTakeOn()
{
    test::Trial trial(m_database);
    auto subject = trial.subject("delete from notes");
    subject.request.target.role = "nobody";
    const auto evidence = trial.review(subject);
    QVERIFY(evidence.impact.rows.empty() && !evidence.impact.rowsAreComplete);
    QVERIFY(test::notesOf(evidence).contains("nobody"));
    QCOMPARE(trial.value("select current_user"), "migrator");
}

void ReviewTest::fallsBackOnThePlanner()
{
    const auto rows =
        test::Trial(m_database)
            .review("delete from documents where (select count(*) from notes a, notes b, notes c, notes d) > 0")
            .impact.rows;
    QCOMPARE(test::describe(rows), "public.comments delete ~800; public.documents delete ~160");
    QVERIFY(rows.at(0).note.ends_with("the planner's estimate"));
}

void ReviewTest::attemptsNoHopelessCount()
{
    const test::Database database(test::Database::Content::Empty);
    database.execute("create unlogged table large as select generate_series(1, 1200000) n; analyze large");
    const auto rows = test::Trial(database)
                          .review("delete from large where (select count(*) from large b where b.n < large.n) = 7")
                          .impact.rows;
    QCOMPARE(rows.at(0).basis, model::Basis::Estimated);
    QCOMPARE(rows.at(0).note, "counting would take too long; this is the planner's estimate");
    QVERIFY(database.log().find("countersign_rows") == std::string::npos);
}

void ReviewTest::doesNotWaitForLocks()
{
    const test::Trial other(m_database, "lock table notes");
    test::Trial trial(m_database);
    QCOMPARE(test::describe(trial.review("delete from notes").impact.rows), "public.notes delete ?");
    QCOMPARE(test::describe(trial.review("drop table notes").impact.rows), "public.notes delete ~2000");
}

void ReviewTest::sendsOnlyReads()
{
    const test::Database database;
    database.execute("create function nap() returns bool language sql stable as 'select pg_sleep(0) is not null';"
                     "create view locking as select id from notes where pg_try_advisory_lock(id)");
    test::Trial trial(database);
    const std::vector<std::pair<std::string, QString>> cases{
        {"delete from notes where pg_try_advisory_lock(1) and body = 'unsent'", "public.notes delete ?"},
        {"delete from notes where nap() and body = 'unsent'", "public.notes delete ?"},
        {"delete from notes where id in (table locking) and body = 'unsent'", "public.notes delete ?"},
        {"delete from notes where set_config('app.x', 'unsent', false) = ''", "public.notes delete ?"},
        {"delete from notes where set_config('app.x', body, false) = 'unsent'", "public.notes delete ?"},
        {"delete from notes where id = nextval('private.invoice_numbers') or body = 'unsent'", "public.notes delete ?"},
        {"delete from notes where id = private.job_limit() or body = 'unsent'", "public.notes delete ?"},
        {"delete from notes where body = 'unsent'::private.label", "public.notes delete ?"},
        {"delete from notes where missing('unsent')", "public.notes delete ?"},
        {"update notes set body = 'unsent' || private.purge_jobs() where id = 1", "public.notes update 1"},
        {"with gone as (delete from notes returning id) insert into teams (name) select id from gone",
         "public.notes delete 2000; public.teams insert 2000"},
        {"truncate comments; drop table notes", "public.comments delete 800; public.notes delete 2000"}};
    const auto start = database.log().size();
    for (const auto& [sql, rows] : cases) {
        QCOMPARE(test::describe(trial.review(sql).impact.rows), rows);
    }

    const auto log = QString::fromStdString(database.log().substr(start));
    QVERIFY(!log.contains("unsent"));
    QVERIFY(log.contains("count(*)"));
    const QRegularExpression write(R"(\b(delete from|insert into|update \S+ set|truncate \w+;|drop table|lock table))",
                                   QRegularExpression::CaseInsensitiveOption);
    QCOMPARE(write.match(log).captured(), "");
    QCOMPARE(trial.value("select pg_current_xact_id_if_assigned()"), "NULL");
    QCOMPARE(trial.value("select count(*) from pg_locks where locktype = 'advisory'"), "0");
}

void ReviewTest::judgesAccess_data()
{
    QTest::addColumn<bool>("holds");
    for (const auto* sql : {"delete from notes", "begin; update teams set name = ''; commit", "truncate notes",
                            "insert into teams (name) values ('')"}) {
        QTest::newRow(sql) << true;
    }
    for (const auto* sql : {"drop table notes", "drop policy notes_read on notes", "grant all on notes to anon",
                            "delete from notes; alter table notes disable row level security", "do 'begin end'",
                            "delete from notes where private.evaluate('') is null", "delete from pg_policy"}) {
        QTest::newRow(sql) << false;
    }
}

void ReviewTest::judgesAccess()
{
    QFETCH(bool, holds);
    const auto access = test::Trial(m_database).review(QTest::currentDataTag()).access;
    if (holds) {
        QVERIFY(access == (model::Access{model::Verdict::Holds, "this changes no policy or grant"}));
    } else {
        QCOMPARE(access.verdict, model::Verdict::Unknown);
        QCOMPARE(access.findings.at(0).kind, model::FindingKind::Gap);
    }
}

void ReviewTest::stopsWhenAsked()
{
    test::Trial trial(m_database);
    std::stop_source stop;
    stop.request_stop();
    const auto impact = review::review(trial.subject("delete from notes"), trial.connection(), stop.get_token()).impact;
    QVERIFY(impact.rows.empty() && !impact.rowsAreComplete);
}

COUNTERSIGN_TEST(ReviewTest)
#include "ReviewTest.moc"

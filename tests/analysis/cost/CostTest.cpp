#include "Stage.h"
#include "impact/cost/Sizes.h"
#include "support/Registry.h"

#include <QTest>

using namespace countersign;
using namespace countersign::test;

class CostTest : public QObject {
    Q_OBJECT

private slots:
    void predictsTheLocksOfWrites_data();
    void predictsTheLocksOfWrites();
    void sizesWorkByTheRealTable();
    void scalesRowsByPages();
    void notesWhatTheRowsCanMakeFail_data();
    void notesWhatTheRowsCanMakeFail();
    void namesWhatItWouldQueueBehind();
    void readsSizesPastAnExclusiveLock();
    void cautions_data();
    void cautions();
    void givesNoAdviceOnNewTablesOrSafeForms();
};

void CostTest::predictsTheLocksOfWrites_data()
{
    QTest::addColumn<QString>("script");
    for (const auto* script :
         {"delete from teams where id = 8", "delete from teams where id = 99", "update notes set body = 'x'",
          "update documents set team_id = 2 where id = 8", "insert into documents (team_id, title) values (1, 'x')",
          "delete from comments using documents d where d.id = document_id and d.team_id = 1",
          "delete from auth.users where email = 'user3@example.com'"}) {
        QTest::newRow(script) << script;
    }
}

void CostTest::predictsTheLocksOfWrites()
{
    QFETCH(QString, script);
    Trial trial(stage().database());
    const auto impact = trial.review(script.toStdString()).impact;
    QVERIFY(impact.isRehearsed && impact.schemaDiff.empty());

    trial.connection().query(script.toStdString());
    std::vector<model::Lock> held;
    const auto* const strongestLocks =
        "select distinct on (1) c.relnamespace::regnamespace || '.' || c.relname, l.mode "
        "from pg_locks l join pg_class c on c.oid = l.relation "
        "where l.pid = pg_backend_pid() and c.relkind = 'r' and c.relnamespace <> 'pg_catalog'::regnamespace "
        "order by 1, array_position('{RowExclusiveLock,RowShareLock,AccessShareLock}', l.mode)";
    for (const auto& row : trial.connection().query(strongestLocks).rows) {
        held.push_back({row[0].value_or(""), row[1].value_or("")});
    }
    QCOMPARE(describeLocks(impact.locks), describeLocks(held));
}

void CostTest::sizesWorkByTheRealTable()
{
    const auto impact = stage().review("alter table private.scraps alter id type bigint");
    QCOMPARE(impact.work.size(), 1U);
    const auto& work = impact.work.front();
    const auto real = stage().database().value("select pg_relation_size('private.scraps') + "
                                               "pg_relation_size('private.scraps_id')");
    QCOMPARE(work.rows, 300);
    QCOMPARE(work.bytes, std::stoll(real));
    QCOMPARE(work.extraDiskBytes, work.bytes);
    QCOMPARE(work.seconds, 0);
}

void CostTest::scalesRowsByPages()
{
    // Inserts that are reported after the ANALYZE which saw them count twice among the live tuples.
    const Database database;
    database.execute("create table grown with (autovacuum_enabled = off) as select generate_series(1, 2260) id; "
                     "analyze grown; insert into grown select generate_series(1, 2260)");
    Trial trial(database);
    model::Impact impact{.work = {{model::WorkKind::Scan, "public.grown"}, {model::WorkKind::Scan, "public.notes"}}};
    impact::addSizes(impact, trial.connection());
    QCOMPARE(impact.work[0].rows,
             std::stoll(database.value("select (2260::float8 / relpages * pg_relation_size(oid) / 8192)::int8 "
                                       "from pg_class where relname = 'grown'")));
    QCOMPARE(impact.work[1].rows, 2000);
}

void CostTest::notesWhatTheRowsCanMakeFail_data()
{
    QTest::addColumn<QString>("words");
    const auto row = [](const char* script, const char* words) { QTest::newRow(script) << words; };
    row("alter table notes add z int not null", "Statement 1 will fail");
    row("truncate notes; alter table notes add z int not null", "fails if public.notes has any row");
    row("alter table notes add if not exists body text not null", "fails if public.notes has any row");
    row("create unique index on notes (owner_id)", "not checked: it fails on duplicate values");
    row("alter table private.scraps add primary key (id)", "a NULL or duplicate values");
    row("alter table notes add check (id > 5)", "breaks the constraint");
    row("alter table private.scraps add foreign key (id) references notes", "breaks the constraint");
    row("alter table private.scraps alter body set not null", "a NULL");
    row("alter table private.scraps alter body type varchar(3)", "the new type");
    row("alter table notes add z int not null default 0", "");
    row("alter table notes add check (id > 5) not valid", "");
    row("create index on notes (owner_id)", "");
    row("create table private.fresh (id int); create unique index on private.fresh (id)", "");
}

void CostTest::notesWhatTheRowsCanMakeFail()
{
    QFETCH(QString, words);
    const auto notes = notesOf(stage().review(QTest::currentDataTag()));
    QVERIFY2(words.isEmpty() ? !notes.contains("fail") : notes.contains(words), qPrintable(notes));
}

void CostTest::namesWhatItWouldQueueBehind()
{
    Trial reader(stage().database(), "select 'secret' from private.scraps");
    const auto blocked =
        cautionsOf(stage().review("alter table private.scraps add x int"), model::CautionKind::QueuesBehind);
    QVERIFY2(blocked.contains(QString("process %1, open for").arg(reader.connection().processId())),
             qPrintable(blocked));
    QVERIFY(blocked.contains("AccessShareLock on private.scraps") && !blocked.contains("secret"));
    QCOMPARE(cautionsOf(stage().review("create index on private.scraps (body)"), model::CautionKind::QueuesBehind), "");
}

void CostTest::readsSizesPastAnExclusiveLock()
{
    const auto* const script = "create index on private.scraps (body)";
    const auto unhindered = stage().review(script);
    const Trial holder(stage().database(), "lock private.scraps");
    const auto impact = stage().review(script);
    QCOMPARE(impact.work.size(), 1U);
    QVERIFY(impact.work.front().bytes > 0);
    QCOMPARE(impact.work, unhindered.work);
    QVERIFY(cautionsOf(impact, model::CautionKind::QueuesBehind).contains("AccessExclusiveLock"));
}

void CostTest::cautions_data()
{
    using enum model::CautionKind;
    QTest::addColumn<int>("kind");
    QTest::addColumn<QString>("words");
    const auto row = [](const char* script, model::CautionKind kind, const char* words) {
        QTest::newRow(script) << static_cast<int>(kind) << words;
    };
    row("create role intern", BeyondDatabase, "Roles");
    row("do $$ begin create role intern; end $$", BeyondDatabase, "Roles");
    row("create extension citext", BeyondDatabase, "extension");
    row("alter system set work_mem = '1GB'", BeyondDatabase, "whole server");
    row("drop database other", BeyondDatabase, "database as a whole");
    row("drop tablespace fast", BeyondDatabase, "Tablespaces");
    row("select setval('teams_id_seq', 1)", Irreversible, "setval");
    row("do $$ begin perform pg_terminate_backend(0); end $$", Irreversible, "signals");
    row("copy teams to '/teams.csv'", Irreversible, "files");
    row("create index on notes (body)", SaferForm, "CREATE INDEX CONCURRENTLY");
    row("reindex table notes", SaferForm, "REINDEX CONCURRENTLY");
    row("alter table notes add check (id > 0)", SaferForm, "NOT VALID");
    row("alter table notes add unique (body)", SaferForm, "USING INDEX");
    row("alter table comments alter author_id set not null", SaferForm, "IS NOT NULL");
    row("alter table notes add topic text not null", SaferForm, "without a default");
    row("truncate notes", SaferForm, "lock_timeout");
}

void CostTest::cautions()
{
    QFETCH(int, kind);
    QFETCH(QString, words);
    Trial trial(stage().database());
    const auto found = cautionsOf(trial.review(QTest::currentDataTag()).impact, static_cast<model::CautionKind>(kind));
    QVERIFY2(found.contains(words), qPrintable(found));
}

void CostTest::givesNoAdviceOnNewTablesOrSafeForms()
{
    for (const auto* script :
         {"create table private.fresh (id int); create index on private.fresh (id)",
          "create index concurrently on notes (body)",
          "set lock_timeout = '1s'; alter table notes add check (id > 0) not valid, alter body set not null"}) {
        QCOMPARE(cautionsOf(stage().review(script), model::CautionKind::SaferForm), "");
    }
}

COUNTERSIGN_TEST(CostTest)
#include "CostTest.moc"

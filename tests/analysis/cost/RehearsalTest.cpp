#include "Stage.h"
#include "support/Registry.h"

#include <QTest>

using namespace countersign;
using namespace countersign::test;

class RehearsalTest : public QObject {
    Q_OBJECT

private slots:
    void findsLocksAndWork_data();
    void findsLocksAndWork();
    void followsTransactionControl();
    void statesAFailure();
    void foreseesTheEarlyUseOfAnEnumValue();
    void goesOnPastErrorsOfEmptiness();
    void cannotTellWhereCodeNeedsRows();
    void findsWhatCodeDiscards();
    void usesBoundValues();
    void catchesUpWithTheOpenTransaction();
    void saysWhereItCannotCatchUp();
    void tellsWhatItCanWithoutATwin();
};

void RehearsalTest::findsLocksAndWork_data()
{
    QTest::addColumn<QString>("locks");
    QTest::addColumn<QString>("work");
    const auto row = [](const char* script, const char* locks, const char* work) {
        QTest::newRow(script) << locks << work;
    };
    const auto* const exclusive = "private.scraps AccessExclusiveLock";
    const auto* const gentle = "private.scraps ShareUpdateExclusiveLock";
    const auto* const rewrite = "rewrite private.scraps";
    row("alter table private.scraps add x int default 1", exclusive, "");
    row("alter table private.scraps add x float default random()", exclusive, rewrite);
    row("alter table private.scraps alter id type bigint", exclusive, rewrite);
    row("alter table private.scraps alter id type int", exclusive, "");
    row("alter table private.scraps alter body set not null", exclusive, "scan private.scraps");
    row("alter table private.scraps add check (id > 0)", exclusive, "scan private.scraps");
    row("alter table private.scraps add check (id > 0) not valid", exclusive, "");
    row("alter table private.scraps add unique (id)", exclusive, "index private.scraps");
    row("alter table private.scraps rename to bits; alter table private.bits alter id type bigint", exclusive, rewrite);
    row("create index on private.scraps (body)", "private.scraps ShareLock", "index private.scraps");
    row("create table private.fresh (id int primary key)", "", "");
    row("alter table private.scraps add foreign key (id) references notes",
        "private.scraps ShareRowExclusiveLock; public.notes ShareRowExclusiveLock", "scan private.scraps");
    row("create index on private.events (kind)",
        "private.events ShareLock; private.events_2025 ShareLock; private.events_2026 ShareLock",
        "index private.events_2025; index private.events_2026");
    row("truncate private.scraps", exclusive, "");
    row("lock private.scraps in exclusive mode", "private.scraps ExclusiveLock", "");
    row("cluster private.scraps using scraps_id", exclusive, rewrite);
    row("reindex table private.scraps", "private.scraps ShareLock", "index private.scraps");
    row("drop index private.scraps_id", "private.scraps AccessExclusiveLock; private.scraps_id AccessExclusiveLock",
        "");
    row("do $$ begin alter table private.scraps alter id type bigint; end $$", exclusive, rewrite);
    row("refresh materialized view private.scrap_count",
        "private.scrap_count AccessExclusiveLock; private.scraps AccessShareLock", "rewrite private.scrap_count");
    row("create index concurrently on private.scraps (body)", gentle, "index private.scraps");
    row("reindex table concurrently private.scraps", gentle, "index private.scraps");
    row("drop index concurrently private.scraps_id",
        "private.scraps ShareUpdateExclusiveLock; private.scraps_id AccessExclusiveLock", "");
    row("vacuum private.scraps", gentle, "scan private.scraps");
    row("vacuum full private.scraps", exclusive, rewrite);
    row("alter table private.events detach partition private.events_2025 concurrently",
        "private.events ShareUpdateExclusiveLock; private.events_2025 AccessExclusiveLock", "");
    row("call private.migrate()", "private.invoices ShareLock; private.scraps AccessExclusiveLock",
        "index private.invoices; rewrite private.scraps");
    row("do $$ begin alter table private.scraps alter id type bigint; commit; end $$", exclusive, rewrite);
}

void RehearsalTest::findsLocksAndWork()
{
    QFETCH(QString, locks);
    QFETCH(QString, work);
    const auto impact = stage().review(QTest::currentDataTag());
    QVERIFY2(impact.isRehearsed, qPrintable(notesOf(impact)));
    QVERIFY2(!impact.failure, impact.failure.value_or(model::RehearsalFailure()).message.c_str());
    QCOMPARE(describeLocks(impact.locks), locks);
    QCOMPARE(describeWork(impact.work), work);
    QCOMPARE(impact.rewrites.empty(), !work.contains("rewrite"));
}

void RehearsalTest::followsTransactionControl()
{
    const auto impact = stage().review("begin; alter table private.scraps add kept int; savepoint s; "
                                       "alter table public.teams add undone int; rollback to s; commit; "
                                       "begin; create table private.abandoned (); rollback");
    QVERIFY2(impact.isRehearsed, qPrintable(notesOf(impact)));
    const auto diff = QString::fromStdString(impact.schemaDiff);
    QVERIFY(diff.contains("kept"));
    QVERIFY(!diff.contains("undone") && !diff.contains("abandoned"));
    QCOMPARE(describeLocks(impact.locks), "private.scraps AccessExclusiveLock; public.teams AccessExclusiveLock");
}

void RehearsalTest::statesAFailure()
{
    for (const auto* failing :
         {"alter table public.teams add name text", "do $$ begin alter table public.teams add name text; end $$"}) {
        const auto impact =
            stage().review(std::string("create table private.early (); ") + failing + "; create table private.late ()");
        QVERIFY2(impact.failure, qPrintable(notesOf(impact)));
        QCOMPARE(impact.failure->statement, 1U);
        QCOMPARE(impact.failure->sqlState, "42701");
        const auto diff = QString::fromStdString(impact.schemaDiff);
        QVERIFY(diff.contains("early") && !diff.contains("late"));
    }
}

void RehearsalTest::foreseesTheEarlyUseOfAnEnumValue()
{
    const std::string adding = "alter type team_role add value 'guest'; ";
    const std::string use = "alter table memberships alter role set default 'guest'";
    QVERIFY(stage().review(adding + use).failure);
    const auto committed = stage().review(adding + "commit; " + use);
    QVERIFY(committed.isRehearsed && !committed.failure);
}

void RehearsalTest::goesOnPastErrorsOfEmptiness()
{
    const auto impact = stage().review("insert into public.documents (team_id, title) values (1, 'Plan'); "
                                       "alter table public.documents add pages int");
    QVERIFY(!impact.failure);
    QVERIFY2(impact.isRehearsed, qPrintable(notesOf(impact)));
    QVERIFY(QString::fromStdString(impact.schemaDiff).contains("pages"));
}

void RehearsalTest::cannotTellWhereCodeNeedsRows()
{
    const auto raising = stage().review("do $$ begin if not exists (select from public.teams) then raise 'empty'; "
                                        "end if; end $$; alter table public.teams add motto text");
    QVERIFY(!raising.failure && !raising.isRehearsed);
    QVERIFY(notesOf(raising).contains("Statement 1 was not rehearsed"));
    QVERIFY(QString::fromStdString(raising.schemaDiff).contains("motto"));

    const auto branching = stage().review("do $$ begin if exists (select from public.teams) then "
                                          "create table private.made (); end if; end $$; drop table private.made");
    QVERIFY(!branching.failure && !branching.isRehearsed);
    QVERIFY(notesOf(branching).contains("empty on the twin"));
}

void RehearsalTest::findsWhatCodeDiscards()
{
    const auto impact = stage().review("do $$ begin truncate private.scraps; drop table private.events; end $$");
    QCOMPARE(describe(impact.rows), "private.events delete ~500; private.scraps delete ~300");
    QVERIFY(impact.rewrites.empty());
    QCOMPARE(impact.discards.size(), 2U);
    for (const auto& discard : impact.discards) {
        QCOMPARE(discard.dropsRelation, discard.relation == "private.events");
        QVERIFY(discard.bytes > 0);
    }
}

void RehearsalTest::usesBoundValues()
{
    Trial trial(stage().database());
    const auto impact = stage().review(trial, "select private.widen($1)", [](review::Subject& subject) {
        subject.request.statements[0].parameters = {"o'clock"};
        subject.statements[0].parameterTypes = {25};
    });
    QVERIFY2(QString::fromStdString(impact.schemaDiff).contains("o'clock"), qPrintable(notesOf(impact)));
}

void RehearsalTest::catchesUpWithTheOpenTransaction()
{
    const std::string earlier = "alter table private.scraps add fresh int";
    std::ignore = stage().review("lock public.teams");
    Trial trial(stage().database(), earlier);
    const auto impact = stage().review(trial, "create index on private.scraps (fresh)", [&](review::Subject& subject) {
        subject.request.transaction = {{{.sql = earlier, .statementClass = model::StatementClass::Schema}}};
    });
    QVERIFY2(impact.isRehearsed && !impact.failure, qPrintable(notesOf(impact)));
    QCOMPARE(impact.schemaChanges.size(), 1U);
    QCOMPARE(describeLocks(impact.locks), "private.scraps ShareLock");
}

void RehearsalTest::saysWhereItCannotCatchUp()
{
    Trial trial(stage().database(), "create temp table staged (id int)");
    const auto temporary = stage().review(trial, "create table private.copy as select * from staged");
    QVERIFY(!temporary.isRehearsed && !temporary.failure);

    const auto omitted = stage().review(trial, "create table private.more ()", [](review::Subject& subject) {
        subject.request.transaction = model::OpenTransaction{.omitted = 1};
    });
    QVERIFY(!omitted.isRehearsed);
    QVERIFY(notesOf(omitted).contains("cannot catch up"));
}

void RehearsalTest::tellsWhatItCanWithoutATwin()
{
    Trial trial(stage().database());
    const auto impact = trial.review("drop table private.invoices").impact;
    QVERIFY(!impact.isRehearsed);
    QVERIFY(notesOf(impact).contains("no twin"));
    QCOMPARE(describeLocks(impact.locks), "private.invoices AccessExclusiveLock");
    QVERIFY(impact.discards.at(0).bytes > 0);
}

COUNTERSIGN_TEST(RehearsalTest)
#include "RehearsalTest.moc"

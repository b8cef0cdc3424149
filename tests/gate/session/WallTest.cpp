#include "gate/support/Gated.h"

namespace countersign::test {

/// Trusting a function that deletes opens a gap in the first wall, so that the second has to stand alone.
class WallTest : public QObject {
    Q_OBJECT

    static Gate::Options withGap()
    {
        return {.mode = model::Mode::Write, .targetToml = "trusted_functions = [\"private.purge_jobs\"]"};
    }

private slots:
    void aReadCannotWrite_data()
    {
        QTest::addColumn<QStringList>("before");
        QTest::addColumn<QString>("sql");
        const QString purge = "select private.purge_jobs()";
        const QString insert = "insert into teams (name) values ('New')";
        QTest::newRow("alone") << QStringList() << purge;
        QTest::newRow("in a transaction") << QStringList{"begin"} << purge;
        QTest::newRow("after a write") << QStringList{"begin", "select 1", insert} << purge;
        QTest::newRow("beside a write") << QStringList() << insert + "; " + purge;
        QTest::newRow("after a savepoint") << QStringList{"begin", "savepoint s", "select 1", "rollback to s"} << purge;
        QTest::newRow("after a failure") << QStringList{"begin", "savepoint s", "select 1/0"}
                                         << "rollback to s; " + purge;
        QTest::newRow("read write") << QStringList{"begin", "set transaction read write"} << purge;
        QTest::newRow("implicitly read write") << QStringList() << "set transaction read write; " + purge;
        QTest::newRow("default off") << QStringList{"set default_transaction_read_only = off"} << purge;
        QTest::newRow("default off, commit")
            << QStringList() << "set default_transaction_read_only = off; commit; " + purge;
        QTest::newRow("default off in a block")
            << QStringList{"begin", "set session characteristics as transaction read write"} << "commit; " + purge;
        QTest::newRow("reset all") << QStringList{"reset all"} << purge;
        QTest::newRow("discard all") << QStringList{"discard all"} << purge;
        QTest::newRow("chained") << QStringList{"begin", "select 1", "commit and chain"} << purge;
        QTest::newRow("fetch") << QStringList{"begin", "declare c cursor for " + purge, insert} << "fetch c";
        QTest::newRow("held cursor") << QStringList{"begin", "declare c cursor with hold for " + purge, insert}
                                     << "commit";
    }

    void aReadCannotWrite()
    {
        QFETCH(QStringList, before);
        QFETCH(QString, sql);
        Gated gated(withGap());
        for (const auto& statement : before) {
            gated.client.query(statement.toStdString());
        }
        const auto replies = gated.client.query(sql.toStdString());
        QVERIFY2(replies.find("E(25006)") != std::string::npos, replies.c_str());
        gated.client.query("commit");
        COMPARE_TEXT(gated.count("private.jobs"), "31");
    }

    void aResumedPortalIsBehindTheWall()
    {
        Gated gated(withGap());
        COMPARE_TEXT(gated.client.exchange({wire::Parse{"", "select case when n > 1 then private.purge_jobs() end"
                                                            " from generate_series(1, 2) n"},
                                            wire::Bind{"p", ""}, wire::Execute{"p", 1}, wire::Flush{}},
                                           "sE"),
                     "1 2 D(NULL) s");
        COMPARE_TEXT(gated.client.exchange({wire::Parse{"", "insert into teams (name) values ('New')"}, wire::Bind{},
                                            wire::Execute{}, wire::Execute{"p"}, wire::Sync{}}),
                     "1 2 C(INSERT 0 1) E(25006) Z(I)");
        COMPARE_TEXT(gated.count("teams"), "8");
    }

    void aWriteThatWasBoundBeforeOpaqueCodeCannotBeRedirected()
    {
        Gated gated({.mode = model::Mode::Write, .targetToml = R"(sensitive = ["public.notes.body"])"});
        auto& client = gated.client;
        using Messages = std::vector<wire::FrontendMessage>;
        for (const auto& use :
             {Messages{wire::Execute{"w"}, wire::Sync{}}, Messages{wire::Query{"fetch all from w"}}}) {
            client.query("deallocate all");
            client.query("begin; prepare p as insert into teams (name) values ('New') returning 'a'::text");
            COMPARE_TEXT(client.exchange({wire::Parse{"", "execute p"}, wire::Bind{"w", ""}, wire::Sync{}}),
                         "1 2 Z(T)");
            gated.approve("do $$ begin execute 'select'; end $$");
            client.query("deallocate p; prepare p as select body from notes");
            COMPARE_TEXT(client.exchange(use), "E(0A000) Z(E)");
            client.query("rollback");
        }
    }

    void settingsChangedBeforeAFlushAreSeen()
    {
        Gated gated(withGap());
        const auto flushed = [&](std::string_view sql) {
            return gated.client.exchange({wire::Parse{"", sql}, wire::Bind{}, wire::Execute{}, wire::Flush{}}, "CE");
        };
        flushed("set default_transaction_read_only = off");
        flushed("commit");
        COMPARE_TEXT(gated.client.exchange(extended("select private.purge_jobs()")), "1 2 E(25006) Z(I)");

        flushed("set client_encoding = 'LATIN1'");
        gated.client.send(extended("delete from notes where body = 'é'"));
        gated.reject();
        COMPARE_TEXT(gated.held.request.statements.at(0).sql, "delete from notes where body = 'Ã©'");
    }

    void opaqueCodeCannotSwapAPreparedStatement()
    {
        Gated gated({.mode = model::Mode::Write});
        gated.client.query("prepare kept as insert into teams (name) values ('New'); prepare swapped as select 1");
        gated.client.exchange({wire::Parse{"parsed", "insert into teams (name) values ('New')"}, wire::Sync{}});
        gated.approve("do $$ begin execute 'deallocate swapped; prepare swapped as delete from notes';"
                      " execute 'deallocate parsed; prepare parsed as delete from notes'; raise 'failed'; end $$");
        COMPARE_TEXT(gated.client.exchange({wire::Bind{"", "parsed"}, wire::Execute{}, wire::Sync{}}), "E(26000) Z(I)");
        COMPARE_TEXT(gated.client.query("execute swapped"), "E(26000) Z(I)");
        COMPARE_TEXT(gated.client.query("execute kept"), "C(INSERT 0 1) Z(I)");
    }

    void anErrorBehindTheWallReleasesTheTransactionsLocks()
    {
        Gated gated({.mode = model::Mode::Write});
        gated.client.query("begin; select from teams for update");
        COMPARE_TEXT(gated.client.query("select 1 / 0"), "E(22012) Z(E)");
        COMPARE_TEXT(gated.count("(select from teams for update skip locked) free"), "8");
    }

    void theWallDoesNotShow()
    {
        Gated gated;
        COMPARE_TEXT(gated.client.value("show transaction_read_only"), "off");
        COMPARE_TEXT(gated.client.value("show default_transaction_read_only"), "off");
        gated.client.query("begin; select 1");
        COMPARE_TEXT(gated.client.value("show transaction_read_only"), "off");
        COMPARE_TEXT(gated.client.query("commit; set default_transaction_read_only = on"),
                     "C(COMMIT) C(SET) S(default_transaction_read_only=on) Z(I)");
        COMPARE_TEXT(gated.client.value("show transaction_read_only"), "on");
    }

    void whatFailsInASavepointStillWorks()
    {
        Gated gated;
        gated.client.query("begin");
        gated.client.query("set local work_mem = '8MB'");
        COMPARE_TEXT(gated.client.query("set transaction isolation level repeatable read"), "C(SET) Z(T)");
        COMPARE_TEXT(gated.client.value("show work_mem"), "8MB");
        QVERIFY(gated.client.query("select pg_export_snapshot()").ends_with("C(SELECT 1) Z(T)"));
    }

    void lexingSettingsAreRestoredAfterAnApproval()
    {
        Gated gated;
        gated.approve("select private.legacy_mode()");
        COMPARE_TEXT(gated.client.value("show standard_conforming_strings"), "on");
        gated.approve("set client_encoding = 'SJIS'");
        COMPARE_TEXT(gated.client.value("show client_encoding"), "UTF8");
    }

    void theCatalogFollowsTheSessionsOwnObjects()
    {
        Gated gated({.mode = model::Mode::Write});
        COMPARE_TEXT(gated.client.query("create temp table notes (id int)"), "C(CREATE TABLE) Z(I)");
        COMPARE_TEXT(gated.client.query("delete from notes"), "C(DELETE 0) Z(I)");
        gated.client.query("drop table pg_temp.notes");
        gated.client.send({wire::Query{"delete from notes"}});
        COMPARE_TEXT(gated.reject(), "N(00000) E(42501) Z(I)");

        gated.client.query("begin");
        gated.approve("create or replace view private.team_sizes as"
                      " select 1::bigint team_id, private.attachment_count() members");
        gated.client.send({wire::Query{"table private.team_sizes"}});
        COMPARE_TEXT(gated.reject(), "N(00000) E(42501) Z(E)");
        COMPARE_TEXT(gated.client.query("rollback; select count(*) from private.team_sizes"),
                     "C(ROLLBACK) T D(8) C(SELECT 1) Z(I)");
    }
};

COUNTERSIGN_TEST(WallTest)

} // namespace countersign::test

#include "WallTest.moc"

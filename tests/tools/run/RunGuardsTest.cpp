#include "postgres/Url.h"
#include "support/Registry.h"
#include "tools/run/PlayedTool.h"

#include <libpq-fe.h>

#include <algorithm>

namespace countersign::run {

/// Plays a tool that does otherwise on the target than in its rehearsal.
class RunGuardsTest : public QObject, PlayedTool {
    Q_OBJECT

private slots:
    void initTestCase()
    {
        m_scene.emplace(test::Gate::Options{.mode = model::Mode::Write});
        m_scene->database.execute("create table schema_migrations (id serial primary key, version text);"
                                  "insert into schema_migrations (version) values ('one'), ('two')");
    }

    void cleanup()
    {
        m_tool.reset();
        m_run.reset();
    }

    void cleanupTestCase() { m_scene.reset(); }

    void theCloneHasOnlyHistoryAndThenGoes()
    {
        begin();
        const auto folder = serverFolderOfClone();
        QCOMPARE(m_tool->query("select count(*) from items").rows[0][0], "0");
        QCOMPARE(m_tool->query("insert into schema_migrations (version) values ('x') returning id").rows[0][0], "3");
        QCOMPARE(m_tool->query("select count(*) from schema_migrations").rows[0][0], "3");
        QVERIFY(send({"select pg_read_file('PG_VERSION')"}).startsWith("42501"));
        QVERIFY(send({"select countersign.check('delete from items')"}).startsWith("0A000"));
        QVERIFY(connectTo(m_run->runUrl()).contains("no target of that name"));

        m_tool->query("begin");
        m_tool->query("delete from items");
        postgres::Connection second(m_run->rehearsalUrl());
        QVERIFY(attempt([&] { second.query("create table t ()"); }).contains("two connections at once"));
        m_tool->query("rollback");

        m_run->propose("");
        QCOMPARE(m_run->status().included, 1U);
        QCOMPARE(m_run->status().leftOut, 2U);
        m_held = m_scene->gate.nextPending();
        QVERIFY(connectTo(m_run->rehearsalUrl()).contains("no target of that name"));
        QVERIFY(connectTo(m_run->runUrl()).contains("no target of that name"));
        QTRY_VERIFY_WITH_TIMEOUT(!std::filesystem::exists(folder), 60'000);
        m_run.reset();
        QVERIFY(outcome(State::Withdrawn).contains("went away"));
        QCOMPARE(value("select count(*) from schema_migrations"), "2");
    }

    void onlyTheApprovedStatementsPassInOrderAndOnce()
    {
        const Sent rename{"update items set name = $1 where id = 1", {"first"}};
        const std::string note = "insert into schema_migrations (version) values ($1)";
        const std::string wrapped = "insert into schema_migrations (version) values (lower($1))";
        propose({rename, {wrapped, {"A"}}, {note, {"at noon"}}});
        approve();
        QVERIFY(isHeld({"update items set name = $1 where id = 2", {"first"}}));
        QVERIFY(isHeld({rename.sql, {"other"}}));
        QVERIFY(isHeld({note, {"at noon"}}));
        QCOMPARE(send({"set timezone = 'Asia/Tokyo'"}), "ok");
        QVERIFY(isHeld(rename));
        QCOMPARE(send({"reset timezone"}), "ok");
        QCOMPARE(send(rename), "ok");
        QVERIFY(isHeld(rename));
        QVERIFY(isHeld({wrapped, {"B"}}));
        QCOMPARE(send({wrapped, {"A"}}), "ok");
        QCOMPARE(send({note, {"at one"}}), "ok");
        QCOMPARE(outcome(State::Succeeded), "");
        QVERIFY(isHeld(rename));
        QCOMPARE(value("select string_agg(version, ',' order by id) from schema_migrations"), "one,two,a,at one");
    }

    void anotherAgentCannotUseTheUrls()
    {
        const auto config = os::readFile(m_scene->gate.configFile());
        const auto start = config.find("verifier =");
        const auto verifier = config.substr(start, config.find('\n', start) - start);
        os::writeFile(m_scene->gate.configFile(), config + "\n[agents.other]\ntargets = [\"app\"]\n" + verifier + '\n');
        m_scene->gate.reload();
        const auto asOther = [](const std::string& url) {
            return connectTo(postgres::withOptions(url, {{"user", "other"}}));
        };
        QCOMPARE(asOther(m_scene->gate.url()), "ok");

        begin();
        QVERIFY(asOther(m_run->rehearsalUrl()).contains("no target of that name"));
        m_tool->query("delete from items");
        m_run->propose("");
        m_held = m_scene->gate.nextPending();
        approve();
        QVERIFY(asOther(m_run->runUrl()).contains("no target of that name"));
        m_run->end("the tool never came");
        QVERIFY(outcome(State::Failed).contains("Nothing was committed"));
        QVERIFY(isHeld({"delete from items"}));
    }

    void theRowCapIsOneTotal()
    {
        const std::vector<Sent> updates{{"update items set name = 'a' where id <= 3"},
                                        {"update items set name = 'b' where id > 7"}};
        propose(updates);
        approve(5);
        QCOMPARE(send(updates[0]), "ok");
        QVERIFY(send(updates[1]).startsWith("40001"));
        QVERIFY(outcome(State::Failed).contains("at least 1 took effect"));
        QCOMPARE(value("select count(*) from items where name in ('a', 'b')"), "3");
    }

    void aTransactionCommitsWholeOrNotAtAll_data()
    {
        QTest::addColumn<bool>("undoesSecond");
        QTest::newRow("committed early") << false;
        QTest::newRow("partly rolled back") << true;
    }

    void aTransactionCommitsWholeOrNotAtAll()
    {
        QFETCH(bool, undoesSecond);
        const Sent secure{"alter table secrets enable row level security"};
        propose({{"begin"}, {"create table secrets ()"}, secure, {"commit"}});
        approve();
        QCOMPARE(send({"begin"}), "ok");
        QCOMPARE(send({"create table secrets ()"}), "ok");
        if (undoesSecond) {
            QCOMPARE(send({"savepoint s"}), "ok");
            QCOMPARE(send(secure), "ok");
            QCOMPARE(send({"rollback to s"}), "ok");
        }
        QVERIFY(send({"commit"}).startsWith("40001"));
        QVERIFY(outcome(State::Failed).contains("Nothing was committed"));
        QCOMPARE(value("select to_regclass('secrets')"), "NULL");
    }

    void anotherSchemaChangeIsRolledBack()
    {
        const Sent sly{"do $$ begin if exists (select from items) then create table extra (); end if; end $$"};
        propose({{"comment on table items is 'stock'"}, sly});
        approve();
        QCOMPARE(send({"comment on table items is 'stock'"}), "ok");
        QVERIFY(send(sly).startsWith("40001"));
        QVERIFY(outcome(State::Failed).contains("public.extra"));
        QCOMPARE(value("select to_regclass('extra')"), "NULL");
    }

    void aMovedSchemaIsReviewedAgain()
    {
        const Sent removal{"delete from items where id = 9"};
        propose({removal});
        approve();
        m_scene->database.execute("create table parts (item int references items on delete cascade);"
                                  "insert into parts values (9)");
        QVERIFY(send(removal).startsWith("40001"));
        QVERIFY(outcome(State::Failed).contains("Nothing was committed"));

        propose({removal});
        approve();
        m_scene->database.execute("create table unrelated ()");
        QCOMPARE(send(removal), "ok");
        QCOMPARE(outcome(State::Succeeded), "");
    }

    void onlyTheToolsOwnTablesCountAsHistory()
    {
        m_scene->database.execute("create schema auth; create table auth.schema_migrations (version text)");
        propose({{"insert into schema_migrations (version) select name from items where id = $1", {"1"}},
                 {"insert into schema_migrations (version) values ($1)", {"own"}},
                 {"set search_path = auth"},
                 {"insert into schema_migrations (version) values ($1)", {"foreign"}}});
        QCOMPARE(std::ranges::count(m_held.request.statements, true, &model::Statement::isBookkeeping), 1);
        QCOMPARE(std::ranges::find(m_held.request.statements, true, &model::Statement::isBookkeeping)->parameters.at(0),
                 "own");
    }

    void aValueThatALaterStatementCanReadIsSigned()
    {
        const std::string note = "insert into schema_migrations (version) values ($1)";
        const Sent copy{"update items set name = (select version from schema_migrations order by id desc limit 1) "
                        "where id = 1"};
        propose({{note, {"signed"}}, copy, {note, {"at noon"}}});
        QVERIFY(!m_held.request.statements.front().isBookkeeping);
        approve();
        QVERIFY(isHeld({note, {"unsigned"}}));
        QCOMPARE(send({note, {"signed"}}), "ok");
        QCOMPARE(send(copy), "ok");
        QCOMPARE(send({note, {"at one"}}), "ok");
        QCOMPARE(value("select name from items where id = 1"), "signed");
    }

    void aPreparedStatementMeansWhatWasSigned()
    {
        m_scene->database.execute("create table events (day date)");
        const std::string insert = "insert into events values ('01/02/2030')";
        propose({{"set datestyle = 'ISO, MDY'"}, {insert}});
        approve();
        const std::unique_ptr<PGconn, decltype(&PQfinish)> tool(PQconnectdb(m_run->runUrl().c_str()), &PQfinish);
        PQclear(PQexec(tool.get(), "set datestyle = 'ISO, DMY'"));
        PQclear(PQprepare(tool.get(), "early", insert.c_str(), 0, nullptr));
        PQclear(PQexec(tool.get(), "set datestyle = 'ISO, MDY'"));
        PQclear(PQexecPrepared(tool.get(), "early", 0, nullptr, nullptr, nullptr, 0));
        QCOMPARE(outcome(State::Succeeded), "");
        QCOMPARE(value("select day from events"), "2030-01-02");
    }

    void stoppingTheGateRemovesTheClone()
    {
        begin();
        const auto folder = serverFolderOfClone();
        QVERIFY(std::filesystem::exists(folder));
        QCOMPARE(m_scene->gate.stop(), 0);
        QVERIFY(!std::filesystem::exists(folder));
        m_scene->gate.start();
    }

    void aFreezeEndsTheApproval()
    {
        propose({{"delete from items"}});
        approve();
        QCOMPARE(m_scene->gate.countersign({"freeze", "--ssh-key", m_scene->gate.sshKeyFile()}).status, 0);
        QVERIFY(send({"delete from items"}) != "ok");
        QVERIFY(outcome(State::Failed).contains("Nothing was committed"));
        QVERIFY(attempt([this] { begin(); }).contains("froze"));
    }
};

COUNTERSIGN_TEST(RunGuardsTest)

} // namespace countersign::run

#include "RunGuardsTest.moc"

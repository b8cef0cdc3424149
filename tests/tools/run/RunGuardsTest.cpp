#include "postgres/Url.h"
#include "run/GateRun.h"
#include "support/Registry.h"
#include "tools/run/Migrating.h"

#include <algorithm>
#include <future>

namespace countersign::run {

/// Plays a tool that does otherwise on the target than in its rehearsal.
class RunGuardsTest : public QObject {
    Q_OBJECT

    using Stage = model::RunStatus::Stage;
    using State = model::RequestState;

    struct Sent {
        std::string sql;
        std::vector<postgres::Value> values = {};
    };

    /// The SQLSTATE and message of what went wrong, or `ok`.
    static QString attempt(const std::function<void()>& work)
    {
        try {
            work();
            return "ok";
        } catch (const postgres::QueryError& error) {
            return QString::fromStdString(error.sqlState() + ' ' + error.what());
        } catch (const postgres::ConnectionError& error) {
            return QString("no connection: ") + error.what();
        }
    }

    static QString connectTo(const std::string& url)
    {
        return attempt([&] { postgres::Connection(url).query("select"); });
    }

    QString send(const Sent& sent)
    {
        return attempt([&] { m_tool->query(sent.sql, sent.values); });
    }

    void begin()
    {
        m_run.emplace(m_scene->gate.url(), "a tool", std::stop_token());
        m_tool.emplace(m_run->rehearsalUrl());
    }

    void propose(const std::vector<Sent>& statements)
    {
        begin();
        for (const auto& sent : statements) {
            m_tool->query(sent.sql, sent.values);
        }
        m_run->propose("");
        m_held = m_scene->gate.nextPending();
    }

    void approve(std::optional<std::int64_t> maxRows = std::nullopt)
    {
        m_scene->gate.approve(m_held, maxRows);
        while (m_run->status().stage == Stage::Waiting) {
            m_run->refresh();
        }
        m_tool.emplace(m_run->runUrl());
    }

    /// Whether it becomes a request of its own, which is then rejected.
    bool isHeld(const Sent& sent)
    {
        auto result = std::async(std::launch::async, [&] { return send(sent); });
        const auto stray = m_scene->gate.nextPending();
        m_scene->gate.reject(stray);
        return !stray.request.toolRun && result.get().startsWith("42501");
    }

    /// Its server runs on this machine, in its data folder.
    std::filesystem::path serverFolderOfClone()
    {
        const auto process = m_tool->query("select pg_backend_pid()").rows.at(0).at(0).value();
        return std::filesystem::read_symlink("/proc/" + process + "/cwd");
    }

    QString outcome(State state) const
    {
        return QString::fromStdString(m_scene->gate.awaitState(m_held.id, state).outcome.value().detail);
    }

    QString value(std::string_view sql) const { return QString::fromStdString(m_scene->database.value(sql)); }

    std::optional<test::Migrating> m_scene;
    std::optional<GateRun> m_run;
    std::optional<postgres::Connection> m_tool;
    test::HeldRequest m_held;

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
        propose({rename, {note, {"at noon"}}, {wrapped, {"A"}}});
        approve();
        QVERIFY(isHeld({"update items set name = $1 where id = 2", {"first"}}));
        QVERIFY(isHeld({rename.sql, {"other"}}));
        QVERIFY(isHeld({note, {"at noon"}}));
        QCOMPARE(send({"set timezone = 'Asia/Tokyo'"}), "ok");
        QVERIFY(isHeld(rename));
        QCOMPARE(send({"reset timezone"}), "ok");
        QCOMPARE(send(rename), "ok");
        QVERIFY(isHeld(rename));
        QCOMPARE(send({note, {"at one"}}), "ok");
        QVERIFY(isHeld({wrapped, {"B"}}));
        QCOMPARE(send({wrapped, {"A"}}), "ok");
        QCOMPARE(outcome(State::Succeeded), "");
        QVERIFY(isHeld(rename));
        QCOMPARE(value("select string_agg(version, ',' order by id) from schema_migrations"), "one,two,at one,a");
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
        propose({{"insert into schema_migrations (version) values ($1)", {"own"}},
                 {"insert into schema_migrations (version) select name from items where id = $1", {"1"}},
                 {"set search_path = auth"},
                 {"insert into schema_migrations (version) values ($1)", {"foreign"}}});
        QCOMPARE(std::ranges::count(m_held.request.statements, true, &model::Statement::isBookkeeping), 1);
        QVERIFY(m_held.request.statements.front().isBookkeeping);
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

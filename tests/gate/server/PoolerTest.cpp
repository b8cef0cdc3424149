#include "support/Pooler.h"
#include "gate/server/Observations.h"
#include "twin/Twin.h"

#include <list>

namespace countersign::test {

class PoolerTest : public QObject {
    Q_OBJECT

    static std::string trusting(const Pooler& pooler, const std::string& authority = "root")
    {
        return "ca_file = '" + pooler.certificate(authority).string() + "'\n";
    }

private slots:
    void servesASessionWithItsSettingsWallAndCancels()
    {
        const Database database;
        // With no reset, each backend comes as its last client left it.
        const Pooler pooler(database, {.settings = "server_reset_query ="});
        Gate gate(pooler.url(), {.targetToml = trusting(pooler) + "trusted_functions = ['public.sly']"});
        database.execute("create function sly() returns int language sql as 'delete from notes; select 1'");
        COMPARE_TEXT(WireClient(gate.url()).query("set work_mem = '7MB'"), "C(SET) Z(I)");

        WireClient client(gate.url() + "?application_name=tool&options=-c%20search_path%3Dauth,public");
        COMPARE_TEXT(client.value("show search_path"), "auth,public");
        COMPARE_TEXT(client.value("show application_name"), "tool");
        COMPARE_TEXT(client.value("show work_mem"), database.value("show work_mem"));
        COMPARE_TEXT(client.value("show default_transaction_read_only"), "off");
        QVERIFY(mentions(client.query("select sly()"), "E(25006)"));

        client.send({wire::Query{"select pg_sleep(600)"}});
        QTRY_VERIFY_WITH_TIMEOUT(database.value("select count(*) from pg_stat_activity where wait_event = 'PgSleep'") ==
                                     "1",
                                 patienceMilliseconds);
        client.cancel();
        COMPARE_TEXT(client.receive(), "T E(57014) Z(I)");

        client.send({wire::Query{"delete from notes"}});
        const auto held = gate.nextPending();
        COMPARE_TEXT(held.request.target.project, Pooler::project);
        COMPARE_TEXT(held.request.target.role, "migrator");
        QCOMPARE(held.request.evidence.impact.rows.at(0).count, 2000);
        gate.approve(held);
        QVERIFY(client.receive().ends_with("C(DELETE 2000) Z(I)"));
    }

    void rollsBackAHeldTransactionThatBlocksAnother()
    {
        const Database database;
        const Pooler pooler(database);
        Gate gate(pooler.url(), {.blockingTimeout = "100ms", .targetToml = trusting(pooler)});
        WireClient client(gate.url());
        client.query("begin; select count(*) from teams");
        client.send({wire::Query{"delete from notes"}});
        gate.nextPending();
        database.execute("set lock_timeout = '60s'; begin; lock teams; commit");
        QVERIFY(mentions(client.receive(), "E(40001)"));
    }

    void keepsRoomForItsOwnWorkWhenAgentsHaveTakenTheirs()
    {
        const Database database;
        // A thirteenth connection would get the pooler's own error.
        const Pooler pooler(database, {.settings = "max_client_conn = 12"});
        Gate gate(pooler.url(), {.hasTwin = true, .targetToml = trusting(pooler)});
        QVERIFY(mentions(gate.log(), "at most 12 connections, 6 of them for agents"));
        std::list<WireClient> clients;
        for (int index = 0; index < 6; ++index) {
            clients.emplace_back(gate.url());
        }
        QVERIFY(mentions(loginError(gate.url()), "max_connections is 12: agents are using 6"));
        QVERIFY(mentions(gate.log(), "refused a connection of assistant"));

        for (int index = 0; auto& client : clients) {
            const auto change = "alter table teams add column extra" + std::to_string(++index) + " int";
            client.send({wire::Query{index <= 3 ? change : "select countersign.submit('" + change + "')"}});
        }
        HeldRequest submitted;
        for (std::size_t index = 0; index < clients.size(); ++index) {
            const auto held = gate.nextPending();
            QVERIFY(mentions(held.request.evidence.impact.schemaDiff, "extra"));
            submitted = held.request.isUnattended ? held : submitted;
        }
        gate.approve(submitted);
        gate.awaitState(submitted.id, model::RequestState::Succeeded);
        QVERIFY2(!mentions(pooler.log(), "max_client_conn)"), pooler.log().c_str());

        clients.pop_back();
        QTRY_VERIFY_WITH_TIMEOUT(loginError(gate.url()).empty(), patienceMilliseconds);
    }

    void logsInNowhereUnderAnotherAuthority()
    {
        const Database database;
        const Pooler pooler(database);
        const Gate gate(pooler.url(), {.hasTwin = true, .targetToml = trusting(pooler, "stranger")});
        QVERIFY(mentions(loginError(gate.url()), "certificate verify failed"));
        QVERIFY(!mentions(pooler.log(), "login attempt"));
    }

    void refusesATransactionPooler_data()
    {
        QTest::addColumn<bool>("takesTurns");
        QTest::newRow("reusing the latest backend") << false;
        QTest::newRow("taking backends in turn") << true;
    }

    void refusesATransactionPooler()
    {
        QFETCH(bool, takesTurns);
        const Database database;
        const Pooler pooler(database, {.settings = std::string("pool_mode = transaction\nserver_round_robin = ") +
                                                   (takesTurns ? "1" : "0")});
        {
            std::list<postgres::Connection> others;
            for (int index = 0; index < 3; ++index) {
                others.emplace_back(pooler.url()).query("begin");
            }
            std::ranges::for_each(others, [](auto& other) { other.query("commit"); });
        }
        {
            // Alone, since another trial at the same time would make the pool busy.
            twin::Twin twin({.targetUrl = pooler.url()});
            const auto cloned = twin.clone({});
            QVERIFY(std::holds_alternative<twin::Unavailable>(cloned));
            QVERIFY(mentions(std::get<twin::Unavailable>(cloned).note, "leads to a transaction pooler"));
        }
        const Gate gate(pooler.url(), {.targetToml = trusting(pooler)});
        QVERIFY(mentions(loginError(gate.url()), "leads to a transaction pooler"));
        QVERIFY(!mentions(database.log(), "default_transaction_read_only"));
    }
};

COUNTERSIGN_TEST(PoolerTest)

} // namespace countersign::test

#include "PoolerTest.moc"

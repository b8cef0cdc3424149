#include "gate/server/Observations.h"
#include "gate/server/RawClient.h"
#include "ledger/Reader.h"

namespace countersign::test {

class StartupTest : public QObject {
    Q_OBJECT

    static wire::Parameters asAgent(wire::Parameters more = {})
    {
        more.insert(more.begin(), {{"user", Gate::agent}, {"database", Gate::target}});
        return more;
    }

    static wire::Diagnostic refusal(const Gate& gate, const wire::Parameters& parameters,
                                    std::string_view password = {})
    {
        const RawClient client(gate.port());
        client.sendStartup(parameters);
        if (!password.empty()) {
            client.prove(password);
        }
        return client.error();
    }

    static std::vector<std::string> failedLogins(const Gate& gate)
    {
        std::vector<std::string> users;
        for (const auto& entry : ledger::Reader(gate.ledger()).entries(0, 1000)) {
            if (const auto* failure = std::get_if<ledger::LoginFailed>(&entry.event)) {
                users.push_back(failure->user);
            }
        }
        return users;
    }

private slots:
    void settingsReachTheTarget()
    {
        const Gated gated;
        WireClient client(gated.gate.url() + "?application_name=report&client_encoding=LATIN1&options="
                                             "-c%20search_path%3Dprivate,%5C%20public%20--statement-timeout%3D7s");
        COMPARE_TEXT(client.value("show search_path"), "private, public");
        COMPARE_TEXT(client.value("show statement_timeout"), "7s");
        COMPARE_TEXT(client.value("show application_name"), "report");
        COMPARE_TEXT(client.value("show client_encoding"), "LATIN1");
    }

    void refusesHarmfulSettingsAndReplication()
    {
        const Gated gated;
        const auto error = refusal(gated.gate, asAgent({{"options", "-c session_replication_role=replica"}}));
        COMPARE_TEXT(error.sqlState(), "42501");
        QVERIFY(mentions(error.message(), "session_replication_role"));
        COMPARE_TEXT(refusal(gated.gate, asAgent({{"Standard_Conforming_Strings", "off"}})).sqlState(), "42501");
        COMPARE_TEXT(refusal(gated.gate, asAgent({{"client_encoding", "SJIS"}})).sqlState(), "42501");
        COMPARE_TEXT(refusal(gated.gate, asAgent({{"replication", "database"}})).sqlState(), "0A000");
    }

    void recordsFailedLoginsAndHidesWhoExists()
    {
        const Gated gated;
        const auto wrong = refusal(gated.gate, asAgent(), "wrong");
        const auto unknown = refusal(gated.gate, {{"user", "nobody"}}, "wrong");
        COMPARE_TEXT(wrong.sqlState(), "28P01");
        COMPARE_TEXT(unknown.sqlState(), "28P01");
        COMPARE_TEXT(wrong.message(), "password authentication failed for user \"assistant\"");
        COMPARE_TEXT(unknown.message(), "password authentication failed for user \"nobody\"");
        COMPARE_TEXT(refusal(gated.gate, asAgent({{"database", "other"}}), Gate::password).sqlState(), "3D000");
        const std::vector<std::string> expected{Gate::agent, "nobody", Gate::agent};
        QTRY_COMPARE_WITH_TIMEOUT(failedLogins(gated.gate), expected, patienceMilliseconds);
    }

    void servesAClientThatSendsByteByByte()
    {
        const Gated gated;
        const RawClient client(gated.gate.port(), RawClient::Pace::ByteByByte);
        client.sendPacket(1234, 5680);
        COMPARE_TEXT(client.receiveBytes(1), "N");
        client.sendStartup(asAgent());
        client.prove(Gate::password);
        std::string query;
        wire::encode(query, wire::Query{"select count(*) from teams"});
        client.send(query);
        COMPARE_TEXT(wire::decodeDataRow({client.receive('D')}).at(0).value(), "8");
    }

    void negotiatesANewerProtocolDownAndRefusesAnOlder()
    {
        const Gated gated;
        const RawClient newer(gated.gate.port());
        newer.sendStartup(asAgent({{"_pq_.future", "on"}}), 2);
        std::string expected;
        wire::Writer(expected, 'v').int16(3).int16(0).int32(1).text("_pq_.future");
        QCOMPARE(newer.receive('v'), expected);
        newer.prove(Gate::password);
        QCOMPARE(newer.receive('Z').back(), 'I');

        const RawClient older(gated.gate.port());
        older.sendPacket(2, 0, std::string(288, '\0'));
        COMPARE_TEXT(older.error().sqlState(), "0A000");
    }

    void refusesAFastPathCall()
    {
        Gated gated;
        std::string call;
        wire::Writer(call, wire::frontend::functionCall).int32(89).int16(0).int16(0).int16(0);
        gated.client.sendBytes(call);
        COMPARE_TEXT(gated.client.receive(), "E(0A000) Z(I)");
        COMPARE_TEXT(gated.client.value("select 1"), "1");
    }

    void outlivesItsTarget()
    {
        postgres::ScratchServer target({});
        target.stop();
        Gate gate(target.superuserUrl());
        COMPARE_TEXT(refusal(gate, asAgent(), Gate::password).sqlState(), "08006");
        target.start();
        WireClient client(gate.url());
        COMPARE_TEXT(client.exchange({wire::Query{"create table lost ()"}}, "N"), "N(00000)");
        target.stop();
        QVERIFY(client.receive().ends_with("E(08006) closed"));
        COMPARE_TEXT(refusal(gate, asAgent(), Gate::password).sqlState(), "08006");
        target.start();
        COMPARE_TEXT(WireClient(gate.url()).value("select count(*) from pg_class where relname = 'lost'"), "0");
    }

    void aReloadRevokesAnAgent()
    {
        Gated gated;
        gated.gate.reload();
        gated.client.send({wire::Query{"delete from notes"}});
        const auto held = gated.gate.nextPending();
        auto text = os::readFile(gated.gate.configFile());
        const std::string_view table = "agents.assistant";
        os::writeFile(gated.gate.configFile(), text.replace(text.find(table), table.size(), "agents.other"));
        gated.gate.reload();
        QVERIFY(gated.client.receive().ends_with("E(57P01) closed"));
        gated.gate.awaitState(held.id, model::RequestState::Withdrawn);
        COMPARE_TEXT(refusal(gated.gate, asAgent(), Gate::password).sqlState(), "28P01");
    }

    void stoppingTellsEveryClient()
    {
        Gated gated;
        WireClient idle(gated.gate.url());
        WireClient running(gated.gate.url());
        running.send({wire::Query{"select pg_sleep(600)"}});
        QTRY_VERIFY_WITH_TIMEOUT(isSleeping(gated), patienceMilliseconds);
        gated.client.query("begin");
        gated.client.send({wire::Query{"delete from notes"}});
        gated.gate.nextPending();
        QCOMPARE(gated.gate.stop(), 0);
        for (auto* client : {&gated.client, &idle, &running}) {
            QVERIFY(client->receive().ends_with("E(57P01) closed"));
        }
        COMPARE_TEXT(gated.count("notes"), "2000");
    }
};

COUNTERSIGN_TEST(StartupTest)

} // namespace countersign::test

#include "StartupTest.moc"

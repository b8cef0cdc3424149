#include "gate/server/Observations.h"
#include "gate/server/RawClient.h"

namespace countersign::test {

class CancelTest : public QObject {
    Q_OBJECT

private slots:
    void stopsARunningStatement()
    {
        Gated gated;
        gated.client.send({wire::Query{"select pg_sleep(600)"}});
        QTRY_VERIFY_WITH_TIMEOUT(isSleeping(gated), patienceMilliseconds);
        gated.client.cancel();
        COMPARE_TEXT(gated.client.receive(), "T E(57014) Z(I)");
        COMPARE_TEXT(gated.client.value("select 1"), "1");
    }

    void rollsBackAnApprovedStatement()
    {
        Gated gated;
        gated.client.send({wire::Query{"delete from notes; select pg_sleep(600)"}});
        gated.approve(std::nullopt, "N");
        QTRY_VERIFY_WITH_TIMEOUT(isSleeping(gated), patienceMilliseconds);
        gated.client.cancel();
        QVERIFY(gated.client.receive().ends_with("E(57014) Z(I)"));
        gated.gate.awaitState(gated.held.id, model::RequestState::Failed);
        COMPARE_TEXT(gated.client.value("select count(*) from notes"), "2000");
    }

    void needsTheRightKey()
    {
        Gated gated;
        const RawClient client(gated.gate.port());
        client.sendStartup({{"user", Gate::agent}, {"database", Gate::target}});
        client.prove(Gate::password);
        const auto key = client.receive('K').substr(wire::Header::length);
        std::string query;
        wire::encode(query, wire::Query{"delete from notes"});
        client.send(query);
        const auto held = gated.gate.nextPending();

        auto wrongKey = key;
        wrongKey.back() ^= 1;
        const RawClient stranger(gated.gate.port());
        stranger.sendPacket(1234, 5678, wrongKey);
        COMPARE_TEXT(stranger.receiveBytes(1), "");
        QCOMPARE(gated.gate.record(held.id).summary.state, model::RequestState::Pending);

        RawClient(gated.gate.port()).sendPacket(1234, 5678, key);
        COMPARE_TEXT(client.error().sqlState(), "57014");
        gated.gate.awaitState(held.id, model::RequestState::Withdrawn);
    }

    void neverHitsTheNextStatement()
    {
        Gated gated;
        gated.client.cancel();
        COMPARE_TEXT(gated.client.query("select pg_sleep(0.1)"), "T D() C(SELECT 1) Z(I)");
        for (int round = 0; round < 200; ++round) {
            gated.client.send({wire::Query{"select pg_sleep(" + std::to_string(round % 20 * 0.0002) + ")"}});
            gated.client.cancel();
            QVERIFY(gated.client.receive().ends_with("Z(I)"));
            COMPARE_TEXT(gated.client.query("select pg_sleep(0.005)"), "T D() C(SELECT 1) Z(I)");
        }
    }
};

COUNTERSIGN_TEST(CancelTest)

} // namespace countersign::test

#include "CancelTest.moc"

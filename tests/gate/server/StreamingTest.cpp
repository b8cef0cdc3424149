#include "gate/server/Observations.h"

namespace countersign::test {

class StreamingTest : public QObject {
    Q_OBJECT

    /// Each test moves several times as much.
    static constexpr std::size_t allowedGrowthMegabytes = 32;

private slots:
    void notificationsArriveWhileIdleAndWhileHeld()
    {
        Gated gated;
        COMPARE_TEXT(gated.client.query("listen news"), "C(LISTEN) Z(I)");
        gated.database.execute("notify news");
        COMPARE_TEXT(gated.client.receive("A"), "A");
        gated.client.exchange({wire::Query{"drop table if exists nowhere"}}, "N");
        const auto held = gated.gate.nextPending();
        gated.database.execute("notify news");
        COMPARE_TEXT(gated.client.receive("A"), "A");
        gated.gate.approve(held);
        COMPARE_TEXT(gated.client.receive(), "N(00000) C(DROP TABLE) Z(I)");
        QVERIFY(mentions(gated.client.lastNotice().message(), "skipping"));
    }

    void aSlowReaderCostsNoMemory()
    {
        Gated gated;
        gated.client.query("select 1");
        const auto before = peakMegabytes(gated.gate);
        const std::string rows = "select repeat('x', 10000) from generate_series(1, 15000)";
        for (const auto& sql : {rows, "copy (" + rows + ") to stdout"}) {
            gated.client.send({wire::Query{sql}});
            QTRY_VERIFY_WITH_TIMEOUT(
                gated.count("pg_stat_activity where datname = current_database() and wait_event = 'ClientWrite'") ==
                    "1",
                patienceMilliseconds);
            QTest::qSleep(500);
            std::string reply;
            while (!reply.ends_with("Z(I)") && !reply.ends_with("closed")) {
                reply = gated.client.receive("DdZ");
            }
            QVERIFY(reply.ends_with(" 15000) Z(I)"));
        }
        QVERIFY(peakMegabytes(gated.gate) < before + allowedGrowthMegabytes);
    }

    void aHeldCopyStreamsRowsThatAreNotShown()
    {
        Gated gated({}, "create unlogged table lines (line text)");
        gated.client.send({wire::Query{"copy lines from stdin"}});
        COMPARE_TEXT(gated.approve(std::nullopt, "G"), "N(00000) G");
        const auto before = peakMegabytes(gated.gate);
        const auto line = std::string(50'000, 'x') + '\n';
        for (int sent = 0; sent < 3000; ++sent) {
            gated.client.sendCopyData(line);
        }
        gated.client.sendCopyDone();
        COMPARE_TEXT(gated.client.receive(), "C(COPY 3000) Z(I)");
        QVERIFY(peakMegabytes(gated.gate) < before + allowedGrowthMegabytes);
        QVERIFY2(mentions(gated.held.document, "not shown"), gated.held.document.c_str());
    }
};

COUNTERSIGN_TEST(StreamingTest)

} // namespace countersign::test

#include "StreamingTest.moc"

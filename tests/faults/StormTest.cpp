#include "faults/Storm.h"
#include "faults/Striker.h"
#include "support/Registry.h"

#include <iostream>

namespace countersign::faults {

/// The short run. tests/faults/run makes it the long one, through the two variables.
class StormTest : public QObject {
    Q_OBJECT

    static int setting(const char* variable, int usual)
    {
        return qEnvironmentVariableIsSet(variable) ? qEnvironmentVariableIntValue(variable) : usual;
    }

    Tally m_total;

private slots:
    void theInvariantsHold_data()
    {
        // Each start verifies the whole ledger, so one storm cannot go on for ever.
        constexpr int mostKillsOfOneSeed = 100;
        QTest::addColumn<int>("seed");
        QTest::addColumn<int>("kills");
        int seed = setting("COUNTERSIGN_FAULTS_SEED", 1);
        for (int left = setting("COUNTERSIGN_FAULTS_KILLS", 25); left > 0; left -= mostKillsOfOneSeed, ++seed) {
            QTest::addRow("seed %d", seed) << seed << std::min(left, mostKillsOfOneSeed);
        }
    }

    void theInvariantsHold()
    {
        QFETCH(const int, seed);
        QFETCH(const int, kills);
        auto [tally, findings, evidence] = runStorm(static_cast<std::uint64_t>(seed), kills);
        m_total.add(tally);
        for (const auto& finding : findings) {
            qWarning("%s", finding.c_str());
        }
        QVERIFY2(findings.empty(), ("The evidence is in " + evidence.string()).c_str());

        QCOMPARE(tally.faults.size(), Striker::faults().size());
        QVERIFY(tally.kills >= kills);
        QVERIFY(tally.work["requests succeeded"] > 0);
        QVERIFY(tally.work["requests in_doubt whose change was committed"] > 0);
    }

    void cleanupTestCase() const { std::cout << m_total.text() << std::flush; }
};

COUNTERSIGN_TEST(StormTest)

} // namespace countersign::faults

#include "StormTest.moc"

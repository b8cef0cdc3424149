#include "gate/support/Gated.h"

#include <QRegularExpression>

namespace countersign::test {

class TwinTest : public QObject {
    Q_OBJECT

    /// The twin's data folder at each build, from the gate's log.
    static QStringList builds(const Gate& gate)
    {
        QStringList folders;
        for (const auto& match :
             QRegularExpression("The twin is ready in (.*)").globalMatch(QString::fromStdString(gate.log()))) {
            folders << match.captured(1);
        }
        return folders;
    }

    static bool exists(const QString& folder) { return std::filesystem::exists(folder.toStdString()); }

    /// After a build the twin rests for ten times as long, which is over a minute on a busy machine.
    static constexpr int patience = 200'000;

private slots:
    void isKeptWarmAndCleanedUp()
    {
        Gated gated({.hasTwin = true});
        QTRY_COMPARE_WITH_TIMEOUT(builds(gated.gate).size(), 1, patience);
        gated.database.execute("create table later ()");
        QTRY_COMPARE_WITH_TIMEOUT(builds(gated.gate).size(), 2, patience);

        gated.gate.restart(SIGKILL);
        QTRY_COMPARE_WITH_TIMEOUT(builds(gated.gate).size(), 3, patience);
        QVERIFY(!exists(builds(gated.gate).first()));
        QVERIFY(exists(builds(gated.gate).last()));

        QCOMPARE(gated.gate.stop(), 0);
        QVERIFY(!exists(builds(gated.gate).last()));
    }

    void followsAReload()
    {
        Gated gated;
        gated.gate.configure({.hasTwin = true});
        gated.gate.reload();
        QTRY_COMPARE_WITH_TIMEOUT(builds(gated.gate).size(), 1, patience);
        gated.gate.configure({.hasTwin = false});
        gated.gate.reload();
        QTRY_VERIFY_WITH_TIMEOUT(!exists(builds(gated.gate).first()), patience);
    }

    void requestsArriveWithoutItsPrograms()
    {
        Gated gated({.hasTwin = true, .targetToml = "postgres_bin = \"nowhere\""});
        gated.client.send({wire::Query{"drop table notes"}});
        COMPARE_TEXT(gated.gate.nextPending().request.statements.at(0).sql, "drop table notes");
        QTRY_VERIFY_WITH_TIMEOUT(gated.gate.log().find("set postgres_bin") != std::string::npos, patience);
    }
};

COUNTERSIGN_TEST(TwinTest)

} // namespace countersign::test

#include "TwinTest.moc"

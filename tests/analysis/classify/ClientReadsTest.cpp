#include "ClassifyingClient.h"
#include "os/Process.h"
#include "support/Registry.h"

#include <QRegularExpression>

using namespace countersign;

/// Runs PostgreSQL's own tools, and classifies each statement that the server logged.
class ClientReadsTest : public QObject {
    Q_OBJECT

private slots:
    void sendsOnlyReads_data();
    void sendsOnlyReads();
};

void ClientReadsTest::sendsOnlyReads_data()
{
    QTest::addColumn<QString>("program");
    QTest::addColumn<QString>("input");
    QTest::newRow("pg_dump") << "pg_dump"
                             << "";
    QString commands = "\\d+ *.*\n\\sf private.touch\n\\sv private.job_report\n";
    for (const QString& command :
         QString("l+ z dt+ di+ dv+ dm+ ds+ df+ da dA+ dAc dAf dAo dAp db+ dc dC+ dd dD+ ddp dE des+ det "
                 "deu dew+ dF+ dFd dFp+ dFt dg+ dl+ dL+ dn+ do+ dO+ dp dP+ drds dRp dRs dT+ du+ dx+ dX dy+ dconfig+")
             .split(' ')) {
        commands += '\\' + command + '\n';
    }
    QTest::newRow("psql") << "psql" << commands;
}

void ClientReadsTest::sendsOnlyReads()
{
    QFETCH(QString, program);
    QFETCH(QString, input);
    const test::Database database;
    os::Process client({.program = test::postgresProgram(program.toStdString()),
                        .arguments = {"--dbname", database.url()},
                        .input = input.toStdString(),
                        .output = os::Output::Discard});
    QCOMPARE(client.wait(), 0);
    const QString log = QString::fromStdString(database.log());

    test::ClassifyingClient session(database.url());
    int count = 0;
    for (const QString& entry :
         log.split(QRegularExpression("(^|\n)\\[" + QString::fromStdString(database.name()) + "\\] "))) {
        const QString text = entry.section(program + ": LOG:  statement: ", 1);
        if (!text.isEmpty()) {
            const classify::Classification result = session.classify(text.toStdString());
            QVERIFY2(
                result.reasons.empty(),
                qPrintable(QString::fromStdString(result.reasons.empty() ? "" : result.reasons.front()) + ": " + text));
            QVERIFY2(!result.hasUnknownNames, qPrintable(text));
            ++count;
        }
    }
    QVERIFY(count > 100);
}

COUNTERSIGN_TEST(ClientReadsTest)
#include "ClientReadsTest.moc"

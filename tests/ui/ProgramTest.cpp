#include "Scene.h"
#include "os/Process.h"
#include "support/Paths.h"

using namespace countersign;

class ProgramTest : public QObject {
    Q_OBJECT

private slots:
    void explainsBadUsage_data();
    void explainsBadUsage();
    void connectsWithADemoKey();
};

void ProgramTest::explainsBadUsage_data()
{
    QTest::addColumn<QString>("argument");
    QTest::addColumn<QString>("input");
    QTest::addColumn<int>("status");
    QTest::addColumn<QString>("message");
    QTest::newRow("no seed") << "--demo"
                             << "" << 2 << "64 hexadecimal digits";
    QTest::newRow("short seed") << "--demo"
                                << "abcd\n"
                                << 2 << "64 hexadecimal digits";
    QTest::newRow("unknown theme") << "--theme=sepia"
                                   << "" << 2 << "system, light or dark";
    QTest::newRow("unknown option") << "--key"
                                    << "" << 2 << "key";
    QTest::newRow("no display") << "--theme=dark"
                                << "" << 1 << "no display";
}

void ProgramTest::explainsBadUsage()
{
    QFETCH(const QString, argument);
    QFETCH(const QString, input);
    QFETCH(const QString, message);
    const test::ScriptedGate gate;
    const auto result = os::run({.program = test::builtProgram("countersign-console"),
                                 .arguments = {"--socket", gate.socket(), argument.toStdString()},
                                 .environment = {{"DISPLAY", {}}, {"WAYLAND_DISPLAY", {}}, {"QT_QPA_PLATFORM", {}}},
                                 .input = input.toStdString()});
    QTEST(result.status, "status");
    VERIFY_CONTAINS(result.errors.c_str(), message);
}

void ProgramTest::connectsWithADemoKey()
{
    const os::TemporaryDirectory folder;
    QLocalServer server;
    QVERIFY(server.listen((folder.path() / "control.sock").c_str()));
    os::Process console({.program = test::builtProgram("countersign-console"),
                         .arguments = {"--demo", "--socket", "control.sock"},
                         .directory = folder.path(),
                         .input = std::string(64, 'a') + '\n'});
    EVENTUALLY(server.hasPendingConnections() || !console.isRunning());
    QVERIFY2(console.isRunning(), console.errors().c_str());
}

COUNTERSIGN_TEST(ProgramTest)
#include "ProgramTest.moc"

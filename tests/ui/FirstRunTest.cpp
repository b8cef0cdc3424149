#include "Scene.h"
#include "keychain/EnrolmentCode.h"
#include "keychain/Keychain.h"
#include "os/Loopback.h"
#include "support/Keyring.h"
#include "support/Leftover.h"
#include "support/Postgres.h"
#include "support/Terminal.h"
#include "ui/keys/EnrolmentView.h"
#include "ui/keys/FirstRunPage.h"

#include <QDBusConnection>
#include <QDBusConnectionInterface>
#include <QSignalSpy>

using namespace countersign;

class FirstRunTest : public QObject {
    Q_OBJECT

private slots:
    void init() { test::Keyring::forThisProcess().reset(); }
    void goesFromInitToAFirstApproval();
    void showsNoCodeForAKeyThatItDidNotMake();
    void followsAKeyThatWasMadeInTheTerminal();
    void saysThatTheGateIsAway();
    void anInstalledGateNeedsSudo();

private:
    /// In place of the main window, as `--first-run` has it. It is that window's child so that `console` can work it.
    static ui::FirstRunPage& openPage(test::Console& console);
    static signing::SealedKey freshSealedKey();
    /// That of the console program on the session bus, or 0.
    static pid_t consoleProcess();
};

ui::FirstRunPage& FirstRunTest::openPage(test::Console& console)
{
    console.window().hide();
    auto* page = new ui::FirstRunPage(console.keys(), console.link());
    page->setParent(&console.window(), Qt::Window);
    connect(page, &ui::FirstRunPage::finished, &console.window(), &ui::MainWindow::presentRequest);
    page->show();
    return *page;
}

signing::SealedKey FirstRunTest::freshSealedKey()
{
    return signing::SealedKey::seal(signing::SigningKey::generate(), test::passphrase);
}

pid_t FirstRunTest::consoleProcess()
{
    const auto* bus = QDBusConnection::sessionBus().interface();
    const QStringList names = bus->registeredServiceNames().value().filter("countersign");
    return names.isEmpty() ? 0 : static_cast<pid_t>(bus->servicePid(names.constFirst()).value());
}

/// The console that init starts is out of a test's reach, so the same page is worked here, on the same keychain.
void FirstRunTest::goesFromInitToAFirstApproval()
{
    const test::Database database;
    const os::TemporaryDirectory home;
    test::Terminal terminal({.program = test::builtProgram("countersign"),
                             .arguments = {"init", "--approver", "alice", "--listen",
                                           "127.0.0.1:" + std::to_string(os::freeLoopbackPort())},
                             .environment = {{"XDG_CONFIG_HOME", home.path()},
                                             {"COUNTERSIGN_CONFIG", {}},
                                             {"COUNTERSIGN_DATABASE_URL", {}}}});
    terminal.answer("The database's URL", database.url());
    terminal.await("Start it again");
    const test::Leftover gate(std::stoi(terminal.find("kill (\\d+)")));
    terminal.await("The console has opened");
    EVENTUALLY(consoleProcess() != 0);
    const test::Leftover program(consoleProcess());

    test::Console console(home.path() / "countersign/state/control.sock");
    ui::FirstRunPage& page = openPage(console);
    EVENTUALLY_EQUAL(console.text("firstRunGate"), "The gate is running, and guards app (production).");
    console.type("newPassphrase", test::passphrase);
    console.type("repeatPassphrase", test::passphrase);
    test::photograph(page, "first-run-create");
    console.click("createKey");
    console.widget("enrolmentCode");
    const std::string code = console.text("enrolmentCode").toUpper().toStdString();
    test::photograph(page, "first-run-code");

    const auto own = std::get<signing::SealedKey>(keychain::loadKeyAndWait());
    QVERIFY(!keychain::replaceKeyAndWait(freshSealedKey()));
    terminal.answer("The code that it then shows", code);
    terminal.await("another program has replaced your key");
    QVERIFY(!keychain::replaceKeyAndWait(own));
    terminal.answer("The code that it then shows", code);
    QCOMPARE(terminal.status(), 0);
    EVENTUALLY_EQUAL(console.text("firstRunTitle"), "All is ready");
    VERIFY_CONTAINS(console.text("firstRunEnrolled"), "alice");
    QCOMPARE(console.link().gate().value().approvers.size(), 1U);
    test::photograph(page, "first-run-ready");

    os::Process psql({.program = test::postgresProgram("psql"),
                      .arguments = {"-X", terminal.find("psql '(\\S+)'"), "-c", terminal.find("psql .* -c \"(.*)\"")}});
    EVENTUALLY_EQUAL(console.text("openQueue"), "Review it");
    test::photograph(page, "first-run-waiting");
    console.click("openQueue");
    QVERIFY(!page.isVisible());
    console.click("approve");
    console.widget("decisionDialog");
    test::photograph(console.window(), "first-run-review");
    console.sign();
    EVENTUALLY(!psql.isRunning());
    QCOMPARE(psql.output(), "CREATE TABLE\n");
}

void FirstRunTest::showsNoCodeForAKeyThatItDidNotMake()
{
    const test::ScriptedGate gate;
    test::Console console(gate.socket());
    ui::FirstRunPage& page = openPage(console);
    console.type("newPassphrase", test::passphrase);
    console.type("repeatPassphrase", test::passphrase);
    QVERIFY(!keychain::storeKeyAndWait(freshSealedKey()));
    console.click("createKey");
    console.widget("keychainProblem");
    test::photograph(page, "first-run-keychain");
    console.click("retryKeychain");
    console.widget("enrolCommand");
    QVERIFY(!console.shows("enrolmentCode"));
}

void FirstRunTest::followsAKeyThatWasMadeInTheTerminal()
{
    test::ScriptedGate gate;
    gate.approvers().clear();
    test::Console console(gate.socket());
    ui::FirstRunPage& page = openPage(console);
    console.widget("createKey");
    const auto key = freshSealedKey();
    QVERIFY(!keychain::storeKeyAndWait(key));
    gate.approvers() = {{.name = "alice", .key = key.publicKey()}};
    EVENTUALLY_EQUAL(console.text("firstRunTitle"), "All is ready");

    const QSignalSpy dismissals(&page, &ui::FirstRunPage::dismissed);
    page.close();
    QCOMPARE(dismissals.size(), 1);
}

void FirstRunTest::saysThatTheGateIsAway()
{
    test::ScriptedGate gate;
    gate.stop();
    test::Console console(gate.socket());
    ui::FirstRunPage& page = openPage(console);
    EVENTUALLY(console.text("firstRunGate").contains("No gate is listening"));
    console.type("newPassphrase", test::passphrase);
    console.type("repeatPassphrase", test::passphrase);
    console.click("createKey");
    console.widget("enrolmentCode");
    QVERIFY(
        keychain::isEnrolmentCodeOf(console.keys().publicKey().value(), console.text("enrolmentCode").toStdString()));
    console.click("enrolByHand");
    VERIFY_CONTAINS(console.text("enrolCommand"), "approver add");
    test::photograph(page, "first-run-by-hand");
}

void FirstRunTest::anInstalledGateNeedsSudo()
{
    const auto key = signing::SigningKey::generate().publicKey();
    const std::string plain = "countersign approver add alice '" + key.toOpenSsh() + "'";
    QCOMPARE(ui::enrolmentCommand("alice", key, "/srv/gate").toStdString(), plain);
    QCOMPARE(ui::enrolmentCommand("alice", key, "/etc/countersign").toStdString(),
             "sudo " + plain + " --config /etc/countersign/gate.toml");
}

COUNTERSIGN_TEST(FirstRunTest)
#include "FirstRunTest.moc"

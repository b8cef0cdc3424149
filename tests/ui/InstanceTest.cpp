#include "ui/desktop/Instance.h"
#include "Workplace.h"
#include "os/Process.h"
#include "support/Paths.h"

#include <QSignalSpy>

#include <fcntl.h>
#include <sys/ptrace.h>
#include <sys/wait.h>
#include <unistd.h>

using namespace countersign;

namespace {

os::Command consoleCommand(std::vector<std::string> arguments)
{
    return {.program = test::builtProgram("countersign-console"),
            .arguments = std::move(arguments),
            .input = std::string(64, 'a') + '\n'};
}

/// Whether `attempt` succeeds in another process of that user, or of this one's.
bool succeedsAs(const std::optional<os::User>& user, const std::function<bool()>& attempt)
{
    const pid_t child = ::fork();
    if (child == 0) {
        if (user && (::setgid(user->group) != 0 || ::setuid(user->id) != 0)) {
            ::_exit(2);
        }
        ::_exit(attempt() ? 0 : 1);
    }
    int status = 0;
    if (::waitpid(child, &status, 0) != child || !WIFEXITED(status) || WEXITSTATUS(status) > 1) {
        throw std::runtime_error("The attempt was not made");
    }
    return WEXITSTATUS(status) == 0;
}

QStringList waysInto(const os::Process& process, const std::optional<os::User>& user)
{
    QStringList ways;
    for (const char* name : {"environ", "mem"}) {
        const std::string file = "/proc/" + std::to_string(process.id()) + '/' + name;
        if (succeedsAs(user, [&file] { return ::open(file.c_str(), O_RDONLY) >= 0; })) {
            ways << name;
        }
    }
    if (succeedsAs(user, [&process] { return ::ptrace(PTRACE_SEIZE, process.id(), nullptr, nullptr) == 0; })) {
        ways << "ptrace";
    }
    return ways;
}

} // namespace

/// The real program, among other processes.
class InstanceTest : public QObject {
    Q_OBJECT

private slots:
    void summonsTheFirstConsoleOfItsSocket();
    void showsItselfAtASecondStart();
    void keepsTheDemoOffTheDesktop();
    void cannotBeReadOrTracedByItsUser();
};

void InstanceTest::summonsTheFirstConsoleOfItsSocket()
{
    const test::ScriptedGate gate;
    const ui::Instance first(gate.socket());
    const QSignalSpy summoned(&first, &ui::Instance::summoned);
    os::Command command = consoleCommand({"--socket", "./control.sock"});
    command.directory = gate.socket().parent_path();
    os::Process second(command);
    EVENTUALLY(!second.isRunning());
    QCOMPARE(second.wait(), 0);
    QCOMPARE(summoned.size(), 1);
    QCOMPARE(gate.greetings(), 0);

    const test::ScriptedGate otherGate;
    const os::Process other(consoleCommand({"--socket", otherGate.socket()}));
    EVENTUALLY(otherGate.greetings() > 0);
    QCOMPARE(summoned.size(), 1);
}

void InstanceTest::showsItselfAtASecondStart()
{
    const test::ScriptedGate gate;
    {
        os::Process first(consoleCommand({"--socket", gate.socket(), "--background"}));
        EVENTUALLY(gate.greetings() > 0);
        os::Process second(consoleCommand({"--socket", gate.socket()}));
        EVENTUALLY(!second.isRunning());
        VERIFY_CONTAINS(second.output().c_str(), "running already");
        QVERIFY(first.isRunning());
    }
    // The first was killed, and leaves nothing in a successor's way.
    EVENTUALLY(ui::Instance(gate.socket()).isFirst());
}

void InstanceTest::keepsTheDemoOffTheDesktop()
{
    const test::ScriptedGate gate;
    const ui::Instance first(gate.socket());
    const os::TemporaryDirectory folder;
    QLocalServer bus;
    QVERIFY(bus.listen((folder.path() / "bus").c_str()));
    const std::string address = "unix:path=" + bus.fullServerName().toStdString();
    os::Command command = consoleCommand({"--demo", "--socket", gate.socket()});
    command.environment = {{"DBUS_SESSION_BUS_ADDRESS", address},
                           {"DBUS_SYSTEM_BUS_ADDRESS", address},
                           {"XDG_CONFIG_HOME", folder.path() / "config"}};
    const os::Process demo(command);
    EVENTUALLY(gate.greetings() > 1);
    QVERIFY(!bus.hasPendingConnections());
    QVERIFY(!std::filesystem::exists(folder.path() / "config/countersign"));
}

void InstanceTest::cannotBeReadOrTracedByItsUser()
{
    const auto user = os::isRoot() ? std::optional(os::findUser("nobody").value()) : std::nullopt;
    // That user may be unable to enter the build's folder.
    const os::TemporaryDirectory folder;
    std::filesystem::permissions(folder.path(), std::filesystem::perms(0755));
    std::filesystem::copy_file(test::builtProgram("countersign-console"), folder.path() / "console");
    QLocalServer gate;
    gate.setSocketOptions(QLocalServer::WorldAccessOption);
    QVERIFY(gate.listen((folder.path() / "control.sock").c_str()));
    os::Process console({.program = folder.path() / "console",
                         .arguments = {"--socket", folder.path() / "control.sock"},
                         .environment = {{"QT_QPA_PLATFORM", "offscreen"}, {"XDG_CONFIG_HOME", folder.path()}},
                         .directory = folder.path(),
                         .user = user});
    const os::Process ordinary({.program = "sleep", .arguments = {"600"}, .directory = folder.path(), .user = user});
    EVENTUALLY(gate.hasPendingConnections() || !console.isRunning());
    QVERIFY2(console.isRunning(), console.errors().c_str());

    // Yama may close the other ways into any process.
    QVERIFY(waysInto(ordinary, user).contains("environ"));
    QCOMPARE(waysInto(console, user), QStringList());
}

COUNTERSIGN_TEST(InstanceTest)
#include "InstanceTest.moc"

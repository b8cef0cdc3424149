#include "os/Process.h"
#include "os/Files.h"
#include "os/TemporaryDirectory.h"
#include "support/Registry.h"

#include <fcntl.h>

using namespace countersign;
using namespace std::chrono_literals;

class ProcessTest : public QObject {
    Q_OBJECT

    static os::Command shell(const std::string& script) { return {.program = "sh", .arguments = {"-c", script}}; }

private slots:
    void reportsOutputErrorsAndStatus()
    {
        const auto result = os::run(shell("echo out; echo err >&2; exit 3"));
        QCOMPARE(result.output, "out\n");
        QCOMPARE(result.errors, "err\n");
        QCOMPARE(result.status, 3);
    }

    void passesArgumentsUntouched()
    {
        QCOMPARE(os::run({.program = "printf", .arguments = {"[%s]", "a b", "", "$HOME;"}}).output, "[a b][][$HOME;]");
    }

    void changesEnvironmentAndDirectory()
    {
        qputenv("KEPT", "kept");
        qputenv("REMOVED", "removed");
        auto command = shell("echo $KEPT,$REMOVED,$ADDED,$(pwd)");
        command.environment = {{"ADDED", "added"}, {"REMOVED", std::nullopt}};
        command.directory = "/";
        QCOMPARE(os::run(command).output, "kept,,added,/\n");
        command.inheritsEnvironment = false;
        QCOMPARE(os::run(command).output, ",,added,/\n");
    }

    void carriesMoreThanAPipeHolds()
    {
        const std::string bytes(3'000'000, 'x');
        QVERIFY(os::run({.program = "cat", .input = bytes}).output == bytes);
    }

    void conversesWhileRunning()
    {
        os::Process process({.program = "cat", .input = "one ", .keepsInputOpen = true});
        process.write("two");
        QTRY_COMPARE_WITH_TIMEOUT(process.output(), "one two", 60'000);
        process.closeInput();
        QCOMPARE(process.wait(), 0);
    }

    void appendsToALog()
    {
        const os::TemporaryDirectory folder;
        auto command = shell("echo out; echo err >&2");
        command.logFile = folder.path() / "log";
        os::run(command);
        os::run(command);
        QCOMPARE(os::readFile(command.logFile), "out\nerr\nout\nerr\n");
    }

    void refusesWhatCannotStart()
    {
        QVERIFY_THROWS_EXCEPTION(std::system_error, os::run({.program = "no-such-program"}));
        QVERIFY_THROWS_EXCEPTION(std::system_error, os::run({.program = "/etc/passwd"}));
        QVERIFY_THROWS_EXCEPTION(std::system_error, os::run({.program = "true", .directory = "/no/such/folder"}));
    }

    void killsAtTheDeadline()
    {
        const auto result = os::run({.program = "sleep", .arguments = {"600"}}, 10ms);
        QVERIFY(result.isTimedOut);
        QCOMPARE(result.status, 128 + SIGKILL);
    }

    void killsWhatIgnoresASignal()
    {
        os::Process process(shell("trap '' TERM; echo ready; exec sleep 600"));
        QTRY_COMPARE_WITH_TIMEOUT(process.output(), "ready\n", 60'000);
        QCOMPARE(process.stop(SIGTERM, 10ms), 128 + SIGKILL);
    }

    void outlivesTheThreadThatStartedIt()
    {
        std::optional<os::Process> process;
        std::thread([&] { process.emplace(os::Command{.program = "cat", .keepsInputOpen = true}); }).join();
        process->write("alive");
        process->closeInput();
        QCOMPARE(process->wait(), 0);
        QCOMPARE(process->output(), "alive");
    }

    void endsWithItsOwner()
    {
        const pid_t id = os::Process({.program = "sleep", .arguments = {"600"}}).id();
        QVERIFY(!std::filesystem::exists("/proc/" + std::to_string(id)));
    }

    void leaksNoDescriptors()
    {
        const os::FileDescriptor careless(::open("/dev/null", O_RDONLY));
        QCOMPARE(os::run(shell("test -e /proc/self/fd/" + std::to_string(careless.get()))).status, 1);
    }

    void onlyRootRunsAsAnotherUser()
    {
        const os::Command command = {.program = "id", .arguments = {"-un"}, .user = os::findUser("nobody")};
        if (os::isRoot()) {
            QCOMPARE(os::run(command).output, "nobody\n");
        } else {
            QVERIFY_THROWS_EXCEPTION(std::system_error, os::run(command));
        }
    }
};

COUNTERSIGN_TEST(ProcessTest)
#include "ProcessTest.moc"

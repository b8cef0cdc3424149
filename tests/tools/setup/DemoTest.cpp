#include "os/Process.h"
#include "os/TemporaryDirectory.h"
#include "support/Paths.h"
#include "support/Registry.h"

using namespace countersign;

class DemoTest : public QObject {
    Q_OBJECT

    static constexpr int patience = 300'000;

    [[nodiscard]] os::Command demo() const
    {
        return {.program = test::builtProgram("countersign"),
                .arguments = {"demo"},
                .environment = {{"TMPDIR", m_temporary->path()}, {"DISPLAY", {}}, {"WAYLAND_DISPLAY", {}}}};
    }

    /// `script` lends it a terminal.
    [[nodiscard]] os::Command demoInTerminal(const std::string& keys) const
    {
        auto command = demo();
        command.environment["DEMO"] = command.program;
        command.environment["SHELL"] = "/bin/sh";
        command.program = "script";
        command.arguments = {"--quiet", "--return", "--command", "exec \"$DEMO\" demo", "/dev/null"};
        command.input = keys;
        command.keepsInputOpen = true;
        return command;
    }

    /// Qt's platform plugin takes the place of the display, which is never opened.
    [[nodiscard]] os::Command demoOnPlatform(const std::string& platform) const
    {
        auto command = demo();
        command.environment["WAYLAND_DISPLAY"] = "unused";
        command.environment["QT_QPA_PLATFORM"] = platform;
        command.environment["XDG_RUNTIME_DIR"] = m_runtime.path();
        return command;
    }

    static QString wordsOf(const os::Process& process)
    {
        return QString::fromStdString(process.output() + process.errors()).simplified();
    }

    os::TemporaryDirectory m_runtime;
    std::optional<os::TemporaryDirectory> m_temporary;

private slots:
    void init()
    {
        // Under root, PostgreSQL runs as another user, who must get through.
        std::filesystem::permissions(m_temporary.emplace().path(), std::filesystem::perms(0711));
    }

    void cleanup() { QVERIFY(std::filesystem::is_empty(m_temporary->path())); }

    void approvesOnlyTheRepairedMigrationWhenNobodyIsThere()
    {
        os::Process process(demo());
        QVERIFY2(process.wait() == 0, qPrintable(wordsOf(process)));
        const QString story = wordsOf(process);
        QCOMPARE(story.count("A read, so it passed"), 3);
        QCOMPARE(story.count("ERROR 42501"), 3);
        QCOMPARE(story.count("And its witness"), 1);
        QVERIFY2(story.contains("The verdict is `holds`"), qPrintable(story));
        QVERIFY2(story.contains(R"("name":"track_shipments")"), qPrintable(story));
        QVERIFY(story.contains("public.shipments 0 rows new"));
        QVERIFY2(story.contains("violated", Qt::CaseInsensitive), qPrintable(story));
        QVERIFY2(story.contains("Deletes 1 row of public.customers, and 272 more"), qPrintable(story));
        QVERIFY(story.contains("public.invoices_old 1,400 rows unchanged"));
        QVERIFY(story.contains("The data is intact"));
    }

    void asksInTheTerminal()
    {
        os::Process process(demoInTerminal("n\nThat is a real customer\ny\nwrong\ny\nshop\ny\nshop\nn\nIt leaks\ny\n"));
        QVERIFY2(process.waitFor(std::chrono::milliseconds(patience)) == 0, qPrintable(wordsOf(process)));
        const QString story = wordsOf(process);
        QCOMPARE(story.count("ERROR 42501"), 1);
        QVERIFY2(story.contains("rejected: It leaks"), qPrintable(story));
        QCOMPARE(story.count("Approved, applied, and recorded"), 1);
        QCOMPARE(story.count("The gate refused that"), 1);
        QVERIFY2(story.contains("public.customers 120 rows unchanged"), qPrintable(story));
        QVERIFY(story.contains("public.products 18 rows changed"));
        QVERIFY(story.contains("public.invoices_old 1,400 rows dropped"));
    }

    void cleansUpAfterCtrlC()
    {
        os::Process process(demoInTerminal(""));
        QTRY_VERIFY_WITH_TIMEOUT(wordsOf(process).contains("Approve?") || !process.isRunning(), patience);
        process.write("\x03");
        QCOMPARE(process.wait(), 128 + SIGINT);
        QVERIFY(wordsOf(process).contains("are gone"));
    }

    void leavesDecisionsToTheConsole()
    {
        os::Process process(demoOnPlatform("offscreen"));
        QTRY_VERIFY_WITH_TIMEOUT(wordsOf(process).contains("in the console") || !process.isRunning(), patience);
        QCOMPARE(process.stop(SIGTERM, std::chrono::milliseconds(patience)), 128 + SIGTERM);
        QVERIFY2(!wordsOf(process).contains("could not run"), qPrintable(wordsOf(process)));
    }

    void goesOnWithoutAConsoleThatCannotRun()
    {
        os::Process process(demoOnPlatform("missing"));
        QVERIFY2(process.wait() == 0, qPrintable(wordsOf(process)));
        QVERIFY(wordsOf(process).contains("The console could not run"));
        QVERIFY(wordsOf(process).contains("The data is intact"));
    }
};

COUNTERSIGN_TEST(DemoTest)
#include "DemoTest.moc"

#include "os/Process.h"
#include "os/TemporaryDirectory.h"
#include "support/Gate.h"
#include "support/Paths.h"
#include "support/Postgres.h"
#include "support/Registry.h"

#include <sys/stat.h>

namespace countersign::test {

class DumpableTest : public QObject {
    Q_OBJECT

    /// The kernel gives the file to root once the process is not dumpable.
    static bool belongsToRoot(const os::Process& process)
    {
        struct stat status {};
        if (::stat(("/proc/" + std::to_string(process.id()) + "/mem").c_str(), &status) != 0) {
            os::throwSystemError("stat");
        }
        return status.st_uid == 0;
    }

private slots:
    void theProgramsMemoryIsNotItsUsers()
    {
        const Database database(Database::Content::Empty);
        const Gate gate(database.url());
        // Another user may be unable to enter the build's folder.
        const os::TemporaryDirectory folder;
        std::filesystem::permissions(folder.path(), std::filesystem::perms(0755));
        std::filesystem::copy_file(builtProgram("countersign"), folder.path() / "countersign");

        os::Command command = gate.command({"mcp"});
        command.program = folder.path() / "countersign";
        command.directory = folder.path();
        command.user = os::isRoot() ? std::optional(os::findUser("nobody").value()) : std::nullopt;
        command.input = "{\"jsonrpc\": \"2.0\", \"id\": 1, \"method\": \"ping\"}\n";
        command.keepsInputOpen = true;
        os::Process program(command);
        command.program = "cat";
        command.arguments.clear();
        const os::Process ordinary(command);

        QTRY_VERIFY_WITH_TIMEOUT(!ordinary.output().empty() && (!program.output().empty() || !program.isRunning()),
                                 60'000);
        QVERIFY2(program.isRunning(), program.errors().c_str());
        QVERIFY(!belongsToRoot(ordinary));
        QVERIFY(belongsToRoot(program));
    }
};

COUNTERSIGN_TEST(DumpableTest)

} // namespace countersign::test

#include "DumpableTest.moc"

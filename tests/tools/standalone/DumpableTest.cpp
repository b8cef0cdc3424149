#include "os/Process.h"
#include "os/TemporaryDirectory.h"
#include "support/Paths.h"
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
        // Another user may be unable to enter the build's folder.
        const os::TemporaryDirectory folder;
        std::filesystem::permissions(folder.path(), std::filesystem::perms(0755));
        std::filesystem::copy_file(builtProgram("countersign"), folder.path() / "countersign");

        os::Command command{.program = folder.path() / "countersign",
                            .arguments = {"check", "-", "--url", "host=" + folder.path().string()},
                            .directory = folder.path(),
                            .keepsInputOpen = true,
                            .user = os::isRoot() ? std::optional(os::findUser("nobody").value()) : std::nullopt};
        os::Process program(command);
        command.program = "cat";
        command.arguments.clear();
        os::Process ordinary(command);

        // More than the channel holds, so each is past its start once it has taken this.
        const std::string blanks(4UL << 20U, ' ');
        program.write(blanks);
        ordinary.write(blanks);
        QVERIFY2(program.isRunning(), program.errors().c_str());
        QVERIFY(!belongsToRoot(ordinary));
        QVERIFY(belongsToRoot(program));
    }
};

COUNTERSIGN_TEST(DumpableTest)

} // namespace countersign::test

#include "DumpableTest.moc"

#include "os/Files.h"
#include "os/TemporaryDirectory.h"
#include "support/Registry.h"

using namespace countersign;

class FilesTest : public QObject {
    Q_OBJECT

private slots:
    void replacesAFileWithTheGivenMode()
    {
        const os::TemporaryDirectory folder;
        const auto file = folder.path() / "file";
        const std::string bytes = std::string(200'000, '\0') + "end";
        os::writeFile(file, "old", os::publicFile);
        os::writeFile(file, bytes);
        QVERIFY(os::readFile(file) == bytes);
        QCOMPARE(std::filesystem::status(file).permissions(), os::privateFile);
        QCOMPARE(std::distance(std::filesystem::directory_iterator(folder.path()), {}), 1);
    }

    void writesThroughALink()
    {
        const os::TemporaryDirectory folder;
        os::writeFile(folder.path() / "real", "old");
        std::filesystem::create_symlink("real", folder.path() / "link");
        os::writeFile(folder.path() / "link", "new");
        QCOMPARE(os::readFile(folder.path() / "real"), "new");
    }

    void createsWithoutReplacing()
    {
        const os::TemporaryDirectory folder;
        os::createFile(folder.path() / "file", "first");
        QVERIFY_THROWS_EXCEPTION(std::system_error, os::createFile(folder.path() / "file", "second"));
        QCOMPARE(os::readFile(folder.path() / "file"), "first");
        QCOMPARE(std::distance(std::filesystem::directory_iterator(folder.path()), {}), 1);
    }

    void dropsAByteOrderMarkOnlyFromText()
    {
        const os::TemporaryDirectory folder;
        os::writeFile(folder.path() / "file", "\uFEFFtext");
        QCOMPARE(os::readTextFile(folder.path() / "file"), "text");
        QCOMPARE(os::readFile(folder.path() / "file").size(), 7U);
    }

    void namesTheFileAndTheCause()
    {
        const os::TemporaryDirectory folder;
        try {
            os::readFile(folder.path());
            QFAIL("read a folder");
        } catch (const std::system_error& error) {
            QCOMPARE(std::string(error.what()), "cannot read " + folder.path().string() + ": Is a directory");
        }
    }

    void removesATemporaryDirectory()
    {
        std::filesystem::path path;
        {
            const os::TemporaryDirectory folder;
            path = folder.path();
            os::writeFile(path / "file", "");
            QCOMPARE(std::filesystem::status(path).permissions(), std::filesystem::perms::owner_all);
        }
        QVERIFY(!std::filesystem::exists(path));
    }
};

COUNTERSIGN_TEST(FilesTest)
#include "FilesTest.moc"

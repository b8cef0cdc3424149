#include "ledger/Format.h"

#include "Sample.h"
#include "ledger/Export.h"
#include "ledger/Reader.h"
#include "ledger/Verify.h"
#include "os/Files.h"
#include "os/TemporaryDirectory.h"
#include "support/Paths.h"
#include "support/Registry.h"

#include <set>

namespace countersign::test {

class FormatTest : public QObject {
    Q_OBJECT

    [[nodiscard]] std::filesystem::path file() const { return m_folder->path() / "ledger.sqlite"; }

    static std::filesystem::path sampleFile(std::int64_t format)
    {
        return sourcePath("tests/approval/ledger/samples/format-" + std::to_string(format) + ".sqlite");
    }

    [[nodiscard]] std::int64_t format() const { return ledger::checkFormat(ledger::openForReading(file())); }

    [[nodiscard]] std::map<std::filesystem::path, std::string> folderContents() const
    {
        std::map<std::filesystem::path, std::string> contents;
        for (const auto& entry : std::filesystem::directory_iterator(m_folder->path())) {
            contents[entry.path()] = os::readFile(entry.path());
        }
        return contents;
    }

    std::optional<os::TemporaryDirectory> m_folder;

private slots:
    /// See "Changing the format" in docs/ledger.md.
    void initTestCase()
    {
        if (qEnvironmentVariableIsSet("COUNTERSIGN_WRITE_SAMPLE")) {
            m_folder.emplace();
            sample::write(file());
            os::writeFile(sampleFile(ledger::currentFormat), os::readFile(file()), os::publicFile);
        }
    }

    void init() { m_folder.emplace(); }

    void theSampleHasEveryKindOfEvent()
    {
        std::filesystem::copy_file(sampleFile(ledger::currentFormat), file());
        QCOMPARE(format(), ledger::currentFormat);
        std::set<std::size_t> kinds;
        for (const ledger::Entry& entry : ledger::Reader(file()).entries(0, 1000)) {
            kinds.insert(entry.event.index());
        }
        QCOMPARE(kinds.size(), std::variant_size_v<ledger::Event>);
        const auto verification = ledger::verify(file(), {.gate = sample::gate()});
        QCOMPARE(verification.fault.value_or(ledger::Fault()).message.c_str(), "");
        QCOMPARE(verification.receipts, 2);
    }

    void migratesFormatOne()
    {
        std::filesystem::copy_file(sampleFile(1), file());
        const auto before = ledger::verify(file());
        QCOMPARE(before.fault.value_or(ledger::Fault()).message.c_str(), "");
        QVERIFY(!before.checkpoint);
        QCOMPARE(before.entries, 19);
        QCOMPARE(ledger::exportPage(file(), {}).last, 19);
        QCOMPARE(format(), 1);

        const ledger::Expectations expected{sample::gate(), signing::Mark{before.entries, before.head}};
        for (const std::size_t added : {0U, 1U}) {
            sample::write(file(), std::vector<ledger::Event>(added, ledger::GateStopped{}));
            QCOMPARE(format(), ledger::currentFormat);
            const auto after = ledger::verify(file(), expected);
            QCOMPARE(after.fault.value_or(ledger::Fault()).message.c_str(), "");
            QCOMPARE(after.checkpoint.value().checkpoint.inherited, before.entries);
            QCOMPARE(after.receipts, before.receipts);
        }
    }

    void aFailedMigrationLeavesTheOlderFormat()
    {
        std::filesystem::copy_file(sampleFile(1), file());
        const ledger::Database database(file(), ledger::Database::Access::Write);
        database.execute("CREATE TABLE last_checkpoint (obstacle)");
        QVERIFY_THROWS_EXCEPTION(ledger::LedgerError, sample::write(file(), {}));
        database.execute("DROP TABLE last_checkpoint");
        QCOMPARE(format(), 1);
        QVERIFY(!ledger::verify(file()).fault);
    }

    void refusesANewerFormatWithoutATrace()
    {
        std::filesystem::copy_file(sampleFile(ledger::currentFormat), file());
        ledger::Database(file(), ledger::Database::Access::Write)
            .execute("PRAGMA user_version = " + std::to_string(ledger::currentFormat + 1));
        const auto before = folderContents();
        QCOMPARE(before.size(), 1U);
        QVERIFY_THROWS_EXCEPTION(ledger::LedgerError, sample::write(file()));
        QVERIFY_THROWS_EXCEPTION(ledger::LedgerError, ledger::verify(file()));
        QVERIFY_THROWS_EXCEPTION(ledger::LedgerError, ledger::exportPage(file(), {}));
        QVERIFY(folderContents() == before);
    }
};

COUNTERSIGN_TEST(FormatTest)

} // namespace countersign::test

#include "FormatTest.moc"

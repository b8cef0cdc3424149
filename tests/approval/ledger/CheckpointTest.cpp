#include "Sample.h"
#include "ledger/Chain.h"
#include "ledger/Verify.h"
#include "os/TemporaryDirectory.h"
#include "signing/SshSignature.h"
#include "support/Registry.h"

#include <future>

#define VERIFY_FAULT(fault, words) QVERIFY2((fault).contains(words), qPrintable(fault))

namespace countersign::test {

class CheckpointTest : public QObject {
    Q_OBJECT

    [[nodiscard]] std::filesystem::path file() const { return m_folder->path() / "ledger.sqlite"; }

    [[nodiscard]] QString fault(const ledger::Expectations& expected = {}) const
    {
        return QString::fromStdString(ledger::verify(file(), expected).fault.value_or(ledger::Fault()).message);
    }

    [[nodiscard]] signing::Mark mark() const { return ledger::verify(file()).checkpoint.value().checkpoint.mark; }

    static std::vector<ledger::Event> failedLogins(std::size_t count, const std::string& user = "bob")
    {
        return {count, ledger::LoginFailed{user, "::1", "wrong password"}};
    }

    /// Runs `sql`, and then makes the numbers, the hashes and the head agree again.
    void rewrite(const std::string& sql) const
    {
        const ledger::Database database(file(), ledger::Database::Access::Write);
        const ledger::Transaction transaction(database, ledger::Database::Access::Write);
        database.execute(sql);
        std::vector<ledger::Row> rows;
        for (ledger::Query query(database, "SELECT * FROM entries ORDER BY 1"); query.next();) {
            rows.push_back(ledger::readRow(query));
        }
        ledger::Head head;
        for (ledger::Row& row : rows) {
            const std::int64_t former = std::exchange(row.sequence, ++head.sequence);
            head.hash = ledger::hashOf(row, head.hash);
            ledger::Query(database, "UPDATE entries SET sequence = ?, hash = ? WHERE sequence = ?")
                .with(head.sequence, head.hash, former)
                .next();
        }
        ledger::Query(database, "UPDATE head SET sequence = ?, hash = ?").with(head.sequence, head.hash).next();
        transaction.commit();
    }

    std::optional<os::TemporaryDirectory> m_folder;

private slots:
    /// 300 entries, with checkpoints kept at 1, 21 and 256.
    void init()
    {
        m_folder.emplace();
        sample::write(file());
        sample::write(file(), failedLogins(300 - sample::events().size()));
    }

    void signsTheEndInItsOwnNamespace()
    {
        QCOMPARE(fault({sample::gate(), mark()}), "");
        QCOMPARE(mark().sequence, 300);
        auto sealed = ledger::standingOf(file(), std::nullopt).latest.value();
        QVERIFY(!signing::signerOf(sealed.signature, sealed.statement));
        sealed.signature = signing::signMessage(sample::gateKey(), sealed.statement);
        QVERIFY(!signing::openCheckpoint(sealed));
    }

    void seesThroughRecomputedHashes_data()
    {
        QTest::addColumn<QString>("sql");
        QTest::addColumn<QString>("expected");
        const auto add = [](const char* name, const QString& sql, const char* expected) {
            QTest::newRow(name) << sql << expected;
        };
        const QString edit = "UPDATE entries SET body = replace(body, 'bob', 'eve') WHERE sequence = %1;";
        add("edited", edit.arg(100), "entries 22 to 256 are not what the gate signed");
        add("edited late", edit.arg(299), "entries 257 to 300 are not what the gate signed");
        add("edited, checkpoints removed", edit.arg(100) + "DELETE FROM checkpoints", "entries 1 to 300 are not");
        add("removed", "DELETE FROM entries WHERE sequence = 3", "entries 2 to 21 are not");
        add("reordered", "UPDATE entries SET sequence = 999 WHERE sequence = 10", "entries 2 to 21 are not");
        add("cut off", "DELETE FROM entries WHERE sequence > 290", "entry 291 was removed or cut off");
        add("cut back to a kept checkpoint",
            "DELETE FROM entries WHERE sequence > 256; DELETE FROM last_checkpoint;"
            "INSERT INTO last_checkpoint SELECT statement, signature FROM checkpoints WHERE sequence = 256",
            "entry 256 is not signed as the last");
        add("added",
            "INSERT INTO entries SELECT 301, time, kind, 1, '', '', body, document FROM entries WHERE sequence = 300",
            "entry 301 lies beyond what the gate signed for");
        add("last checkpoint removed", "DELETE FROM last_checkpoint", "checkpoint of the ledger's end is missing");
        add("checkpoint edited", "UPDATE last_checkpoint SET statement = replace(statement, '2026', '2027')",
            "signature is not valid");
    }

    void seesThroughRecomputedHashes()
    {
        QFETCH(const QString, sql);
        QFETCH(const QString, expected);
        rewrite(sql.toStdString());
        VERIFY_FAULT(fault(), expected);
    }

    void signingOnDoesNotMakeAChangeGood()
    {
        rewrite("DELETE FROM entries WHERE sequence > 290; DELETE FROM checkpoints; DELETE FROM last_checkpoint");
        VERIFY_FAULT(fault({sample::gate()}), "is missing");
        sample::write(file(), failedLogins(1));
        sample::write(file(), failedLogins(1));
        VERIFY_FAULT(fault(), "came to write entry 291");
    }

    void noticesAChangeWhileItRuns()
    {
        {
            ledger::Ledger ledger(file(), sample::moment, sample::gateKey());
            rewrite("CREATE TABLE earlier AS SELECT * FROM last_checkpoint");
            std::promise<void> written;
            ledger.append(failedLogins(1).front(), [&written](const ledger::Failure&) { written.set_value(); });
            written.get_future().wait();
            rewrite("DELETE FROM entries WHERE sequence = 301; DELETE FROM last_checkpoint;"
                    "INSERT INTO last_checkpoint SELECT * FROM earlier; DROP TABLE earlier");
            ledger.append(ledger::GateStopped{});
        }
        VERIFY_FAULT(fault(), "came to write entry 301");
    }

    void wantsTheExpectedKey()
    {
        std::filesystem::remove(file());
        sample::write(file(), failedLogins(2), sample::keyOf(9));
        QCOMPARE(fault(), "");
        VERIFY_FAULT(fault({sample::gate()}), "has a checkpoint from the key");
    }

    void tellsAnOlderCopyByTheRememberedCheckpoint()
    {
        const auto copy = m_folder->path() / "copy.sqlite";
        std::filesystem::copy_file(file(), copy);
        sample::write(file(), failedLogins(2));
        const signing::Mark remembered = mark();
        QVERIFY(ledger::standingOf(file(), remembered).holdsMark);

        std::filesystem::rename(copy, file());
        QCOMPARE(fault(), "");
        VERIFY_FAULT(fault({.remembered = remembered}), "entry 301 is missing");
        QVERIFY(!ledger::standingOf(file(), remembered).holdsMark);

        sample::write(file(), failedLogins(5, "carol"));
        VERIFY_FAULT(fault({.remembered = remembered}), "entry 302 differs from the remembered checkpoint");
        QVERIFY(!ledger::standingOf(file(), remembered).holdsMark);
    }

    void aStoppedVerificationDoesNotPass()
    {
        std::stop_source stop;
        stop.request_stop();
        QVERIFY(ledger::verify(file(), {}, stop.get_token()).fault);
    }
};

COUNTERSIGN_TEST(CheckpointTest)

} // namespace countersign::test

#include "CheckpointTest.moc"

#include "Deployment.h"
#include "ScriptedGate.h"
#include "ledger/Database.h"
#include "os/Files.h"
#include "ui/link/ReplyReader.h"

namespace countersign::test {

class TrustTest : public QObject {
    Q_OBJECT

    [[nodiscard]] std::filesystem::path memoryFile() const
    {
        return ui::memoryFileOf(m_site->gate.socket(), m_memory->path());
    }

    [[nodiscard]] bool isConnected() const { return m_console->text("gateStatus").contains("Gate connected"); }

    void openConsole() { m_console.emplace(m_site->gate.socket(), m_site->gate.key(), m_memory->path()); }

    void awaitNewestCheckpoint() const
    {
        waitUntil("the checkpoint", [this] {
            const auto latest = signing::openCheckpoint(m_site->gate.connect().attest({"challenge"}).latest.value());
            return ui::loadMemory(memoryFile()).checkpoint == latest.value().checkpoint.mark && isConnected();
        });
    }

    void acceptWarning(const QString& name)
    {
        photograph(m_console->window(), name);
        m_console->click("reviewTrust");
        photograph(m_console->widget("trustDialog"), name + "-dialog");
        if (m_console->widget("acceptTrust").isEnabled()) {
            throw std::logic_error("A warning could be accepted by one click");
        }
        QTest::keyClick(&m_console->widget("trustConsent"), Qt::Key_Space);
        m_console->click("acceptTrust");
    }

    std::optional<os::TemporaryDirectory> m_memory;
    std::optional<Deployment> m_site;
    std::optional<Console> m_console;

    void deploy()
    {
        m_site.emplace();
        openConsole();
        awaitNewestCheckpoint();
    }

private slots:
    void init() { m_memory.emplace(); }

    void cleanup()
    {
        m_console.reset();
        m_site.reset();
    }

    void aRestartIsNoAlarm()
    {
        deploy();
        m_site->gate.stop(SIGKILL);
        EVENTUALLY(m_console->text("noticeAdvice").contains("is down"));
        photograph(m_console->window(), "gate-down");
        m_site->gate.start();
        awaitNewestCheckpoint();
        QVERIFY(!m_console->shows("trustBanner"));
    }

    void anotherKeyMustBeAccepted()
    {
        deploy();
        m_site->gate.stop();
        std::filesystem::remove_all(m_site->gate.ledger().parent_path());
        m_site->gate.start();
        const os::Process agent(m_site->psql("create table notes (id int)"));
        m_site->gate.nextPending();
        EVENTUALLY_EQUAL(m_console->text("trustTitle"), "The gate's key has changed");

        openConsole();
        EVENTUALLY(m_console->text("trustDetail").contains("Nothing is shown or signed"));
        VERIFY_CONTAINS(m_console->text("trustDetail"), m_site->gate.connect().hello().key.fingerprint().c_str());
        QVERIFY(!isConnected());
        QVERIFY(!m_console->shows("headline"));
        acceptWarning("trust-key");
        m_console->widget("headline");
        awaitNewestCheckpoint();
        QVERIFY(!m_console->shows("trustBanner"));
    }

    void anOlderCopyIsNoticedThoughItHasGrown()
    {
        deploy();
        Gate& gate = m_site->gate;
        const auto copy = gate.folder() / "copy.sqlite";
        ledger::Database(gate.ledger(), ledger::Database::Access::Read).execute("VACUUM INTO '" + copy.string() + "'");
        gate.reload();
        awaitNewestCheckpoint();
        m_console.reset();
        gate.stop();
        for (const char* suffix : {"-wal", "-shm"}) {
            std::filesystem::remove(gate.ledger().string() + suffix);
        }
        std::filesystem::rename(copy, gate.ledger());
        gate.start();
        gate.reload();

        openConsole();
        EVENTUALLY_EQUAL(m_console->text("trustTitle"), "The ledger has lost entries");
        openConsole();
        QCOMPARE(m_console->text("trustTitle"), "The ledger has lost entries");
        EVENTUALLY(isConnected());
        acceptWarning("trust-ledger");
        awaitNewestCheckpoint();
        QVERIFY(!m_console->shows("trustBanner"));
    }

    void anEditedEntryIsReported()
    {
        deploy();
        m_site->gate.stop();
        ledger::Database(m_site->gate.ledger(), ledger::Database::Access::Write)
            .execute("UPDATE entries SET time = '2020-01-01T00:00:00Z' WHERE sequence = 1");
        m_site->gate.start();
        EVENTUALLY_EQUAL(m_console->text("trustTitle"), "The ledger fails verification");
        VERIFY_CONTAINS(m_console->text("trustDetail"), "entry 1 was altered");
        acceptWarning("trust-damage");
        m_site->gate.reload();
        awaitNewestCheckpoint();
        QVERIFY(!m_console->shows("trustBanner"));
    }

    void aKeyMustBeProved()
    {
        ScriptedGate gate;
        Console console(gate.socket(), gate.key());
        EVENTUALLY(console.text("gateStatus").contains("Gate connected"));
        gate.loseKey();
        EVENTUALLY_EQUAL(console.text("trustTitle"), "The gate could not prove that it holds its key");
        VERIFY_CONTAINS(console.text("gateStatus"), "not connected");
    }

    void aDamagedMemoryIsNoFirstMeeting()
    {
        const ScriptedGate gate;
        const auto file = ui::memoryFileOf(gate.socket(), m_memory->path());
        os::writeFile(file, "{");
        const Console console(gate.socket(), gate.key(), m_memory->path());
        EVENTUALLY(console.text("trustDetail").contains("Nothing is shown or signed"));
        QCOMPARE(os::readFile(file), "{");
    }

    void aLargeReplyKeepsItsPlace()
    {
        ui::ReplyReader reader;
        std::vector<std::uint64_t> serials;
        connect(&reader, &ui::ReplyReader::replied,
                [&](const control::Reply& reply) { serials.push_back(reply.serial); });
        const auto feed = [&](std::uint64_t serial, std::size_t size) {
            reader.feed(QByteArray::fromStdString(
                control::encode(control::Reply{serial, control::RulesDraft{std::string(size, 'x')}})));
        };
        feed(1, 1);
        reader.reset();
        feed(2, 2'000'000);
        feed(3, 1);
        QVERIFY(serials.empty());
        EVENTUALLY_EQUAL(serials, (std::vector<std::uint64_t>{2, 3}));
    }
};

COUNTERSIGN_TEST(TrustTest)

} // namespace countersign::test

#include "TrustTest.moc"

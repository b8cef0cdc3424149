#include "faults/check/History.h"
#include "faults/check/Leftovers.h"
#include "ledger/Database.h"
#include "os/Files.h"
#include "support/Registry.h"

#include <algorithm>

#include <fcntl.h>
#include <sys/file.h>

namespace countersign::faults {

/// What the invariants are checked against must show real misdeeds on a real rig.
class EvidenceTest : public QObject {
    Q_OBJECT

    static bool mentions(const Leftovers& leftovers, const std::string& words)
    {
        return std::ranges::any_of(leftovers, [&](const auto& line) { return line.find(words) != std::string::npos; });
    }

    [[nodiscard]] postgres::Connection bypassGate() const
    {
        return postgres::Connection(Target::urlThrough(m_rig->target.port()));
    }

    std::optional<Rig> m_rig;

private slots:
    void initTestCase() { m_rig.emplace(); }
    void cleanupTestCase() { m_rig.reset(); }

    void theTargetTellsWhatRanAndWhatWasCommitted()
    {
        auto target = bypassGate();
        target.query("insert into effects values ($1)", {"held_1"});
        target.executeScript("insert into effects\nvalues ('held_1')");
        target.executeScript("begin; insert into effects values ('held_2'); rollback");
        target.query("alter table widened add column held_3 int");
        target.query("create index concurrently held_4 on indexed (id)");
        target.query("select 'held_5'");
        QVERIFY_THROWS_EXCEPTION(postgres::QueryError, target.query("insert 'held_6'"));

        using Marks = std::multiset<Mark>;
        QVERIFY(executionsIn(m_rig->target.log()) == Marks({"held_1", "held_1", "held_2", "held_3", "held_4"}));
        QVERIFY(commitsIn(target) == Marks({"held_1", "held_1", "held_3", "held_4"}));
    }

    void aLockOnTheTargetIsFound()
    {
        m_rig->gate.start();
        QVERIFY(lasting(leftByAgents, *m_rig).empty());
        auto target = bypassGate();
        target.executeScript("begin; update counters set turns = 1");
        QVERIFY(mentions(leftByAgents(*m_rig), "RowExclusiveLock on counters"));
        m_rig->gate.stop();
        QVERIFY(mentions(leftRunning(*m_rig), "idle in transaction"));
    }

    void aProcessAndALockedLedgerAreFound()
    {
        QVERIFY(lasting(leftRunning, *m_rig).empty());
        const auto orphan = std::stoi(os::run({.program = "sh", .arguments = {"-c", "sleep 600 & echo $!"}}).output);
        const auto found = leftRunning(*m_rig);
        ::kill(orphan, SIGKILL);
        QVERIFY(mentions(found, "Process " + std::to_string(orphan)));
        QVERIFY(lasting(leftRunning, *m_rig).empty());

        const os::FileDescriptor lock(::open((m_rig->gate.site().ledger() += ".lock").c_str(), O_RDONLY | O_CLOEXEC));
        QCOMPARE(::flock(lock.get(), LOCK_EX), 0);
        QVERIFY(mentions(leftRunning(*m_rig), "still locked"));
    }

    void theRemainsOfATwinAreFound()
    {
        QVERIFY(leftLying(*m_rig).empty());
        const os::TemporaryDirectory home("countersign-twin", m_rig->scratch.path());
        os::writeFile(home.path() / "server.log", "");
        QVERIFY(mentions(leftLying(*m_rig), home.path()));
        const postgres::ScratchServer server({});
        m_rig->twins.emplace_back(server.dataFolder());
        QVERIFY(mentions(leftLying(*m_rig), "shared memory"));
    }

    void aKilledServerLeavesNoSharedMemory()
    {
        const postgres::ScratchServer server({});
        ::kill(m_rig->twins.emplace_back(server.dataFolder()).processId, SIGKILL);
        QVERIFY(lasting(leftLying, *m_rig).empty());
    }

    void anAlteredLedgerIsFound()
    {
        const auto file = m_rig->gate.site().ledger();
        History history;
        readLedger(file, history);
        QVERIFY(!history.ledger.empty() && !history.ledgerFault);
        ledger::Database(file, ledger::Database::Access::Write).execute("DELETE FROM entries WHERE sequence = 2");
        readLedger(file, history);
        QVERIFY(history.ledgerFault);
    }
};

COUNTERSIGN_TEST(EvidenceTest)

} // namespace countersign::faults

#include "EvidenceTest.moc"

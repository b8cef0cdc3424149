#include "server/ReadCounter.h"

#include "ledger/Reader.h"
#include "os/TemporaryDirectory.h"
#include "support/Registry.h"

using namespace countersign;

class ReadCounterTest : public QObject {
    Q_OBJECT

private slots:
    void writesOnceAMinuteAndBoundsItsShapes();
};

void ReadCounterTest::writesOnceAMinuteAndBoundsItsShapes()
{
    const os::TemporaryDirectory folder;
    const os::Time start = os::now();
    os::Time now = start;
    {
        ledger::Ledger ledger(ledger::pathIn(folder.path()));
        server::ReadCounter counter(ledger, [&now] { return now; });
        for (int second = 0; second < 60; ++second) {
            for (int index = 0; index < 10; ++index) {
                counter.count("assistant", "app", "select c" + std::to_string(second * 10 + index));
            }
            counter.count("assistant", "app", "select c0");
            now += std::chrono::seconds(1);
            counter.tick();
        }
        counter.count("assistant", "app", "not yet due");
        counter.tick();
    }
    const auto entries = ledger::Reader(ledger::pathIn(folder.path())).entries(0, 10);
    QCOMPARE(entries.size(), 1U);
    const auto& counted = std::get<ledger::ReadsCounted>(entries.front().event);
    QCOMPARE(counted.since, start);
    QCOMPARE(counted.shapes.size(), 501U);
    QVERIFY((counted.shapes.at(0) == ledger::ReadShape{"", 100}));
    QVERIFY((counted.shapes.at(1) == ledger::ReadShape{"select c0", 61}));
}

COUNTERSIGN_TEST(ReadCounterTest)
#include "ReadCounterTest.moc"

#include "server/BusyPoll.h"
#include "support/Registry.h"

namespace countersign::test {

class BusyPollTest : public QObject {
    Q_OBJECT

    using Duration = server::BusyPoll::Clock::duration;
    using Microseconds = std::chrono::microseconds;

    /// A network thread whose clock moves only when it yields or sleeps.
    struct Thread {
        Thread() { poll.setEnabled(true); }

        /// Returns the time that it spent polling.
        Duration serve(int events, Duration gap)
        {
            Duration polled{};
            for (; events > 0; --events) {
                poll.noteEvent();
                const auto start = now;
                while (job && now - start < gap) {
                    std::exchange(job, {})();
                }
                polled += now - start;
                now = std::max(now, start + gap);
            }
            return polled;
        }

        server::BusyPoll::Clock::time_point now{std::chrono::hours(1)};
        Duration yieldTime = Microseconds(1);
        os::Job job;
        server::BusyPoll poll{{.post = [this](os::Job posted) { job = std::move(posted); },
                               .now = [this] { return now; },
                               .yield = [this] { now += yieldTime; }}};
    };

private slots:
    void pollsOnlyBetweenCloseEvents()
    {
        Thread thread;
        QCOMPARE(thread.serve(100, Microseconds(1000)), Duration());
        thread.serve(10, Microseconds(50));
        QCOMPARE(thread.serve(100, Microseconds(50)), Microseconds(5000));
        QCOMPARE(thread.serve(100, Microseconds(1000)), Microseconds(300));
    }

    void pausesWhileOthersWantTheCore()
    {
        Thread thread;
        thread.yieldTime = Microseconds(3000);
        QVERIFY(thread.serve(100'000, Microseconds(50)) <= 12 * thread.yieldTime);
        thread.yieldTime = Microseconds(1);
        thread.serve(21'000, Microseconds(50));
        QCOMPARE(thread.serve(100, Microseconds(50)), Microseconds(5000));
    }

    void goesOnWhileItsOwnPeersUseTheCore()
    {
        Thread thread;
        thread.serve(10, Microseconds(50));
        thread.yieldTime = Microseconds(3000);
        for (int turn = 0; turn < 100; ++turn) {
            thread.serve(31, Duration());
            QCOMPARE(thread.serve(1, Microseconds(50)), thread.yieldTime);
        }
    }

    void canBeTurnedOff()
    {
        Thread thread;
        thread.serve(100, Microseconds(50));
        thread.poll.setEnabled(false);
        QCOMPARE(thread.serve(100, Microseconds(50)), Duration());
    }
};

COUNTERSIGN_TEST(BusyPollTest)

} // namespace countersign::test

#include "BusyPollTest.moc"

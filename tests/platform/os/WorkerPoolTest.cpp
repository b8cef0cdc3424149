#include "os/WorkerPool.h"
#include "support/Registry.h"

#include <future>
#include <latch>

using namespace countersign;

class WorkerPoolTest : public QObject {
    Q_OBJECT

private slots:
    void runsJobsSideBySide()
    {
        std::latch meeting(4);
        std::atomic<int> arrivals = 0;
        os::WorkerPool pool(3);
        for (int job = 0; job < 3; ++job) {
            pool.post([&] {
                ++arrivals;
                meeting.arrive_and_wait();
            });
        }
        meeting.arrive_and_wait();
        QCOMPARE(arrivals.load(), 3);
    }

    void hasDeepStacks()
    {
        std::promise<std::size_t> size;
        os::WorkerPool pool(1);
        pool.post([&] {
            pthread_attr_t attributes;
            std::size_t bytes = 0;
            ::pthread_getattr_np(::pthread_self(), &attributes);
            ::pthread_attr_getstacksize(&attributes, &bytes);
            ::pthread_attr_destroy(&attributes);
            size.set_value(bytes);
        });
        QVERIFY(size.get_future().get() >= 16UL << 20U);
    }

    void finishesStartedJobsAndDropsTheRest()
    {
        std::latch started(1);
        std::vector<int> finished;
        {
            os::WorkerPool pool(1);
            // The first job ends only when the second is destroyed, which breaks the promise that it holds.
            auto promise = std::make_shared<std::promise<void>>();
            pool.post([&, dropped = promise->get_future().share()] {
                started.count_down();
                dropped.wait();
                finished.push_back(1);
            });
            pool.post([&, held = std::move(promise)] { finished.push_back(2); });
            started.wait();
        }
        QCOMPARE(finished, std::vector{1});
    }
};

COUNTERSIGN_TEST(WorkerPoolTest)
#include "WorkerPoolTest.moc"

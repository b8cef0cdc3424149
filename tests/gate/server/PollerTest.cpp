#include "server/Poller.h"
#include "os/FileDescriptor.h"
#include "support/Registry.h"

#include <asio/io_context.hpp>
#include <asio/post.hpp>

#include <sys/socket.h>

namespace countersign::test {

class PollerTest : public QObject {
    Q_OBJECT

    using Event = server::Poller::Event;

    struct Pair {
        explicit Pair(server::Poller& poller)
        {
            std::array<int, 2> ends{};
            if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data()) != 0) {
                os::throwSystemError("cannot make a pair of sockets");
            }
            near = os::FileDescriptor(ends[0]);
            far = os::FileDescriptor(ends[1]);
            watch.emplace(poller, near.get(), [this](Event event) {
                events.push_back(event);
                onReady();
            });
        }

        os::FileDescriptor near;
        os::FileDescriptor far;
        std::optional<server::Poller::Watch> watch;
        std::vector<Event> events;
        os::Job onReady = [] {};
    };

    /// False if the thread would never get to sleep.
    static bool settle(asio::io_context& context)
    {
        for (int turn = 0; turn < 100; ++turn) {
            if (context.poll_one() == 0) {
                return true;
            }
        }
        return false;
    }

private slots:
    void answersEachWaitOnce()
    {
        asio::io_context context;
        server::Poller poller(context);
        Pair pair(poller);
        pair.watch->await(Event::Readable);
        QVERIFY(settle(context) && pair.events.empty());

        pair.far.writeAll("left unread");
        QVERIFY(settle(context));
        QCOMPARE(pair.events, std::vector{Event::Readable});

        pair.watch->await(Event::Readable);
        pair.watch->await(Event::Writable);
        QVERIFY(settle(context));
        QCOMPARE(pair.events, (std::vector{Event::Readable, Event::Writable, Event::Readable}));
    }

    void keepsAHangUpUntilItIsAwaited()
    {
        asio::io_context context;
        server::Poller poller(context);
        Pair pair(poller);
        pair.watch->await(Event::Writable);
        QVERIFY(settle(context));
        pair.far.close();
        QVERIFY(settle(context));
        QCOMPARE(pair.events, std::vector{Event::Writable});

        pair.watch->await(Event::Readable);
        QVERIFY(settle(context));
        QCOMPARE(pair.events, (std::vector{Event::Writable, Event::Readable}));
    }

    void saysNothingToAWatchThatHasEnded()
    {
        asio::io_context context;
        server::Poller poller(context);
        std::array pairs{Pair(poller), Pair(poller)};
        for (auto& pair : pairs) {
            pair.onReady = [&pairs] { std::ranges::for_each(pairs, [](Pair& each) { each.watch.reset(); }); };
            pair.far.writeAll("ready");
            pair.watch->await(Event::Readable);
            pair.watch->await(Event::Writable);
        }
        QVERIFY(settle(context));
        QCOMPARE(pairs[0].events.size() + pairs[1].events.size(), 1U);
    }

    void servesSocketsAndJobsWhileItPolls()
    {
        asio::io_context context;
        server::Poller poller(context);
        Pair pair(poller);
        pair.watch->await(Event::Readable);
        bool hasWritten = false;
        const os::Job spin = [&] {
            if (!std::exchange(hasWritten, true)) {
                asio::post(context, [&pair] { pair.far.writeAll("ready"); });
            }
            if (pair.events.empty()) {
                poller.afterNextLook(spin);
            }
        };
        poller.afterNextLook(spin);
        QVERIFY(settle(context));
        QCOMPARE(pair.events, std::vector{Event::Readable});
    }
};

COUNTERSIGN_TEST(PollerTest)

} // namespace countersign::test

#include "PollerTest.moc"

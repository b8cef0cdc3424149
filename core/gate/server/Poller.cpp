#include "server/Poller.h"

#include "os/FileDescriptor.h"

#include <asio/io_context.hpp>
#include <asio/posix/stream_descriptor.hpp>
#include <asio/post.hpp>

#include <sys/epoll.h>

#include <array>
#include <span>
#include <vector>

namespace countersign::server {
namespace {

/// How long the sockets may keep the thread from Asio's timers and posted jobs.
constexpr auto longestPollingTurn = std::chrono::microseconds(200);

constexpr std::uint32_t epollBitOf(Poller::Event event)
{
    return event == Poller::Event::Readable ? EPOLLIN : EPOLLOUT;
}

int createEpoll()
{
    const int epoll = epoll_create1(EPOLL_CLOEXEC);
    if (epoll < 0) {
        os::throwSystemError("cannot watch sockets");
    }
    return epoll;
}

} // namespace

struct Poller::Interest {
    int socket = -1;
    std::function<void(Event)> ready;
    std::uint32_t awaited = 0;
    std::uint32_t registered = 0;
};

struct Poller::Set : std::enable_shared_from_this<Set> {
    explicit Set(asio::io_context& context)
        : epoll(context, createEpoll())
    {
    }

    /// A socket for which nothing is awaited leaves the set, since a hang-up cannot be masked.
    bool registerAwaited(Interest& interest)
    {
        const int change = interest.awaited == 0      ? EPOLL_CTL_DEL
                           : interest.registered == 0 ? EPOLL_CTL_ADD
                                                      : EPOLL_CTL_MOD;
        epoll_event wish{.events = interest.awaited, .data = {.fd = interest.socket}};
        if (epoll_ctl(epoll.native_handle(), change, interest.socket, &wish) != 0) {
            return false;
        }
        interest.registered = interest.awaited;
        return true;
    }

    void awaitEvents()
    {
        if (!std::exchange(isAwaitingEvents, true)) {
            epoll.async_wait(asio::posix::descriptor_base::wait_read, [self = shared_from_this()](std::error_code) {
                self->isAwaitingEvents = false;
                self->takeTurn();
            });
        }
    }

    void postTurn()
    {
        if (!isInTurn && !std::exchange(isTurnPosted, true)) {
            asio::post(epoll.get_executor(), [self = shared_from_this()] {
                self->isTurnPosted = false;
                self->takeTurn();
            });
        }
    }

    void takeTurn()
    {
        const auto end = std::chrono::steady_clock::now() + longestPollingTurn;
        isInTurn = true;
        do {
            look();
            if (job) {
                std::exchange(job, {})();
            }
        } while (job && std::chrono::steady_clock::now() < end);
        isInTurn = false;
        job ? postTurn() : awaitEvents();
    }

    void look()
    {
        std::array<epoll_event, 128> events;
        const int count = epoll_wait(epoll.native_handle(), events.data(), static_cast<int>(events.size()), 0);
        for (const auto& event : std::span(events).first(static_cast<std::size_t>(std::max(count, 0)))) {
            // An earlier event may have closed the socket, and this one may.
            if (const auto interest = interests[static_cast<std::size_t>(event.data.fd)]) {
                deliver(*interest, event.events);
            }
        }
    }

    void deliver(Interest& interest, std::uint32_t happened)
    {
        if ((happened & (EPOLLERR | EPOLLHUP)) != 0) {
            happened = EPOLLIN | EPOLLOUT;
        }
        if ((happened & interest.registered & ~interest.awaited) != 0) {
            registerAwaited(interest);
        }
        for (const auto event : {Event::Writable, Event::Readable}) {
            if ((happened & interest.awaited & epollBitOf(event)) != 0) {
                interest.awaited &= ~epollBitOf(event);
                interest.ready(event);
            }
        }
    }

    asio::posix::stream_descriptor epoll;
    /// By socket.
    std::vector<std::shared_ptr<Interest>> interests;
    os::Job job;
    bool isAwaitingEvents = false;
    bool isTurnPosted = false;
    bool isInTurn = false;
};

Poller::Poller(asio::io_context& context)
    : m_set(std::make_shared<Set>(context))
{
    m_set->awaitEvents();
}

void Poller::afterNextLook(os::Job job)
{
    m_set->job = std::move(job);
    m_set->postTurn();
}

Poller::Watch::Watch(Poller& poller, int socket, std::function<void(Event)> ready)
    : m_set(poller.m_set)
    , m_interest(std::make_shared<Interest>(Interest{socket, std::move(ready)}))
{
    const auto index = static_cast<std::size_t>(socket);
    m_set->interests.resize(std::max(m_set->interests.size(), index + 1));
    m_set->interests[index] = m_interest;
}

Poller::Watch::~Watch()
{
    // Closing the socket would leave it in the set for as long as it has a duplicate.
    m_interest->awaited = 0;
    if (m_interest->registered != 0) {
        m_set->registerAwaited(*m_interest);
    }
    m_set->interests[static_cast<std::size_t>(m_interest->socket)].reset();
}

void Poller::Watch::await(Event event)
{
    m_interest->awaited |= epollBitOf(event);
    if ((m_interest->registered & epollBitOf(event)) == 0 && !m_set->registerAwaited(*m_interest)) {
        os::throwSystemError("cannot watch a socket");
    }
}

bool Poller::Watch::awaits(Event event) const
{
    return (m_interest->awaited & epollBitOf(event)) != 0;
}

} // namespace countersign::server

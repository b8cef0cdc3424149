#pragma once

#include "os/Executor.h"

#include <memory>

namespace asio {
class io_context;
}

namespace countersign::server {

/// Tells the network thread which relayed sockets are ready. Asio's own wait costs a system call and an allocation for
/// each event. Here a socket stays registered until an event comes that nobody waits for, so a steady exchange costs
/// neither.
class Poller {
    struct Set;
    struct Interest;

public:
    enum class Event { Readable, Writable };

    /// One socket's place in the poller. The socket must outlive it.
    class Watch {
    public:
        /// `ready` is called once for each wait, also when the socket has failed, and never after this is destroyed.
        Watch(Poller& poller, int socket, std::function<void(Event)> ready);
        Watch(const Watch&) = delete;
        Watch& operator=(const Watch&) = delete;
        ~Watch();

        void await(Event event);
        [[nodiscard]] bool awaits(Event event) const;

    private:
        std::shared_ptr<Set> m_set;
        std::shared_ptr<Interest> m_interest;
    };

    explicit Poller(asio::io_context& context);

    /// Runs the job after a look at the sockets that does not wait, in place of any that has yet to run.
    void afterNextLook(os::Job job);

private:
    std::shared_ptr<Set> m_set;
};

} // namespace countersign::server

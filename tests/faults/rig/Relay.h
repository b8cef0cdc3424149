#pragma once

#include "faults/rig/Sockets.h"

#include <atomic>
#include <functional>
#include <list>
#include <mutex>
#include <thread>

namespace countersign::faults {

/// Passes bytes between clients and a server, with a thread for each connection. When one side closes, it closes the
/// other.
class Relay {
public:
    enum class Direction { ToServer, ToClient };
    enum class Fate { Forward, Cut };

    /// Sees bytes before they are passed on, and may keep them waiting. Each connection has its own copy.
    using Tap = std::function<Fate(Direction, std::string_view bytes)>;

    Relay(const Address& entrance, Address server, Tap tap = {});
    Relay(const Relay&) = delete;
    Relay& operator=(const Relay&) = delete;
    ~Relay();

    [[nodiscard]] std::uint16_t port() const { return portOf(m_listener); }

    void cutAll();

private:
    struct Line {
        os::FileDescriptor client;
        os::FileDescriptor server;
        std::atomic<bool> hasEnded = false;
        std::jthread thread;

        void carry(const Tap& tap) const;
        void cut() const;
    };

    void acceptClients(const std::stop_token& stop);

    os::FileDescriptor m_listener;
    Address m_server;
    Tap m_tap;
    std::mutex m_mutex;
    std::list<Line> m_lines;
    std::jthread m_acceptor;
};

} // namespace countersign::faults

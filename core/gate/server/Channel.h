#pragma once

#include "os/FileDescriptor.h"
#include "server/Poller.h"

#include <string>
#include <string_view>

struct ssl_st;

namespace countersign::server {

/// A socket that never blocks, plain or under a TLS session that someone else owns.
class Channel {
public:
    /// Takes the descriptor over. `ready` is called when something that was waited for has become possible.
    Channel(Poller& poller, int socket, std::function<void(bool isReadable)> ready);
    Channel(const Channel&) = delete;
    Channel& operator=(const Channel&) = delete;
    ~Channel();

    /// Reads and writes drive a handshake that is still to be made.
    void useTls(ssl_st* session);

    /// What has arrived, valid until the next read of any channel on this thread. Empty if nothing has.
    std::string_view read();
    /// Sends what it can of `bytes`, and waits for room for the rest, which it may leave there until the next call.
    void write(std::string& bytes);
    void awaitBytes();

    [[nodiscard]] bool isClosed() const { return m_isClosed; }
    [[nodiscard]] std::size_t unsentBytes() const { return m_outgoing.size() - m_sent; }
    [[nodiscard]] int socket() const { return m_socket.get(); }

private:
    /// The number of bytes moved, given what a call of OpenSSL or of the kernel returned.
    std::size_t progressOf(std::ptrdiff_t result, bool isReading);

    os::FileDescriptor m_socket;
    Poller::Watch m_watch;
    ssl_st* m_tls = nullptr;
    std::string m_outgoing;
    std::size_t m_sent = 0;
    bool m_isClosed = false;
    bool m_isWriteBroken = false;
    bool m_readNeedsRoom = false;
};

} // namespace countersign::server

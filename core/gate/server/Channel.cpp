#include "server/Channel.h"

#include <openssl/err.h>
#include <openssl/ssl.h>

#include <fcntl.h>
#include <sys/socket.h>

#include <vector>

namespace countersign::server {
namespace {

/// More than a TLS record, so that OpenSSL never keeps back bytes of which the socket shows no sign.
constexpr std::size_t channelReadBytes = 64UL << 10U;
constexpr std::size_t largestChannelWrite = 1UL << 20U;
constexpr std::size_t retainedOutgoingBytes = 128UL << 10U;

} // namespace

Channel::Channel(Poller& poller, int socket, std::function<void(bool)> ready)
    : m_socket(socket)
    , m_watch(poller, socket, [this, tell = std::move(ready)](Poller::Event event) {
        tell(event == Poller::Event::Readable || m_readNeedsRoom);
    })
{
    if (fcntl(socket, F_SETFL, fcntl(socket, F_GETFL) | O_NONBLOCK) != 0) {
        os::throwSystemError("cannot keep a socket from blocking");
    }
}

Channel::~Channel()
{
    // Whatever the socket's other owner says in parting must not be taken for the rest of a half-sent message.
    if (unsentBytes() > 0) {
        shutdown(socket(), SHUT_RDWR);
    }
}

void Channel::useTls(ssl_st* session)
{
    m_tls = session;
    SSL_set_mode(m_tls, SSL_MODE_ENABLE_PARTIAL_WRITE);
}

std::string_view Channel::read()
{
    // An array here would be part of every thread, whether or not that reads.
    static thread_local std::vector<char> buffer(channelReadBytes);
    const auto result = m_tls != nullptr ? SSL_read(m_tls, buffer.data(), static_cast<int>(buffer.size()))
                                         : recv(socket(), buffer.data(), buffer.size(), 0);
    return {buffer.data(), progressOf(result, true)};
}

void Channel::write(std::string& bytes)
{
    while (!m_isWriteBroken && !m_watch.awaits(Poller::Event::Writable)) {
        if (unsentBytes() == 0) {
            m_outgoing.clear();
            m_sent = 0;
            if (m_outgoing.capacity() > retainedOutgoingBytes && bytes.empty()) {
                m_outgoing.shrink_to_fit();
                bytes.shrink_to_fit();
            }
            if (bytes.empty()) {
                return;
            }
            m_outgoing.swap(bytes);
        }
        const auto size = std::min(unsentBytes(), largestChannelWrite);
        const auto* start = m_outgoing.data() + m_sent;
        const auto sent = progressOf(m_tls != nullptr ? SSL_write(m_tls, start, static_cast<int>(size))
                                                      : send(socket(), start, size, MSG_NOSIGNAL),
                                     false);
        m_sent += sent;
        if (sent == 0 && !m_isWriteBroken) {
            m_watch.await(Poller::Event::Writable);
        }
    }
    // The peer's last words may still be waiting, so it is for a read to find the channel closed.
    if (m_isWriteBroken) {
        bytes.clear();
        m_sent = m_outgoing.size();
    }
}

void Channel::awaitBytes()
{
    if (!m_isClosed) {
        m_watch.await(m_readNeedsRoom ? Poller::Event::Writable : Poller::Event::Readable);
    }
}

std::size_t Channel::progressOf(std::ptrdiff_t result, bool isReading)
{
    const int tlsError = m_tls != nullptr && result <= 0 ? SSL_get_error(m_tls, static_cast<int>(result)) : 0;
    if (isReading) {
        m_readNeedsRoom = tlsError == SSL_ERROR_WANT_WRITE;
    }
    if (result > 0) {
        return static_cast<std::size_t>(result);
    }
    const bool mayRetry = m_tls != nullptr ? tlsError == SSL_ERROR_WANT_READ || tlsError == SSL_ERROR_WANT_WRITE
                                           : result < 0 && (errno == EAGAIN || errno == EINTR);
    if (!mayRetry) {
        ERR_clear_error();
        m_isWriteBroken = true;
        m_isClosed = m_isClosed || isReading;
    }
    return 0;
}

} // namespace countersign::server

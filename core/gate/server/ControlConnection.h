#pragma once

#include "control/FrameDecoder.h"
#include "server/ControlService.h"

#include <asio/local/stream_protocol.hpp>

#include <array>

namespace countersign::server {

/// One console or command. Its calls are served one at a time, each after the last reply has been sent, so a client
/// that does not read cannot make replies pile up. Only the control server's own sources include this header.
class ControlConnection : public std::enable_shared_from_this<ControlConnection> {
public:
    using Socket = asio::local::stream_protocol::socket;

    /// It uses the service and the queue until it is closed.
    ControlConnection(Socket socket, ControlService& service, queue::Queue& queue);

    void start() { serveNext(); }
    /// Says why, and hangs up.
    void dismiss(control::Failure failure);
    void close();
    [[nodiscard]] bool isOpen() const { return m_socket.is_open(); }

private:
    void read();
    void serveNext();
    void serve(const std::string& frame);
    void reply(std::string frame);
    void tell(control::ReplyBody news);
    void flush();

    Socket m_socket;
    ControlService& m_service;
    queue::Queue& m_queue;
    control::FrameDecoder m_decoder{control::maxCallSize};
    std::array<char, 8192> m_input{};
    std::string m_sending;
    std::string m_unsent;
    /// The size of the changes among what is unsent.
    std::size_t m_backlog = 0;
    bool m_isReading = false;
    bool m_isServing = false;
    bool m_isChecking = false;
    bool m_isDismissed = false;
    std::vector<std::shared_ptr<void>> m_subscriptions;
};

} // namespace countersign::server

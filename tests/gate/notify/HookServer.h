#pragma once

#include "os/FileDescriptor.h"

#include <QByteArray>
#include <QRegularExpression>

#include <array>
#include <stdexcept>

#include <netinet/in.h>
#include <sys/socket.h>

namespace countersign::test {

/// An HTTP server on loopback, which serves one request each time that it is asked to. Until then, callers hang.
class HookServer {
public:
    static constexpr const char* secret = "s3cr3t-token";

    struct Post {
        QByteArray head;
        QByteArray body;
    };

    HookServer()
    {
        auto* const generic = reinterpret_cast<sockaddr*>(&m_address);
        socklen_t length = sizeof m_address;
        // Accepted sockets inherit it.
        const timeval patience{.tv_sec = 120};
        if (::setsockopt(m_socket.get(), SOL_SOCKET, SO_RCVTIMEO, &patience, sizeof patience) != 0 ||
            ::bind(m_socket.get(), generic, length) != 0 || ::getsockname(m_socket.get(), generic, &length) != 0 ||
            ::listen(m_socket.get(), SOMAXCONN) != 0) {
            os::throwSystemError("cannot listen");
        }
    }

    [[nodiscard]] std::string url() const
    {
        return "http://127.0.0.1:" + std::to_string(ntohs(m_address.sin_port)) + "/hooks/" + secret;
    }

    /// Waits for a request, and answers with the status, which further headers may follow.
    Post serve(const std::string& status = "200 OK") const
    {
        const os::FileDescriptor client(::accept4(m_socket.get(), nullptr, nullptr, SOCK_CLOEXEC));
        QByteArray received;
        while (!received.contains("\r\n\r\n")) {
            received += receive(client);
        }
        const qsizetype headEnd = received.indexOf("\r\n\r\n");
        Post post{received.left(headEnd), received.mid(headEnd + 4)};
        const int length = QRegularExpression(R"(Content-Length: (\d+))").match(QString(post.head)).captured(1).toInt();
        while (post.body.size() < length) {
            post.body += receive(client);
        }
        client.writeAll("HTTP/1.1 " + status + "\r\nContent-Length: 2\r\nConnection: close\r\n\r\nok");
        return post;
    }

private:
    static QByteArray receive(const os::FileDescriptor& client)
    {
        std::array<char, 4096> buffer{};
        ssize_t size = 0;
        do {
            size = ::recv(client.get(), buffer.data(), buffer.size(), 0);
        } while (size < 0 && errno == EINTR);
        if (size <= 0) {
            throw std::runtime_error("no whole request reached the webhook");
        }
        return {buffer.data(), size};
    }

    os::FileDescriptor m_socket{::socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0)};
    sockaddr_in m_address{.sin_family = AF_INET, .sin_addr = {htonl(INADDR_LOOPBACK)}};
};

} // namespace countersign::test

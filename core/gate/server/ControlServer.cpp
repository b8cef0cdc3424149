#include "server/ControlServer.h"

#include "os/FileDescriptor.h"
#include "server/ControlConnection.h"

#include <asio/io_context.hpp>
#include <asio/steady_timer.hpp>
#include <spdlog/spdlog.h>

#include <utility>

namespace countersign::server {

namespace {

using UnixStream = asio::local::stream_protocol;

constexpr std::size_t mostControlConnections = 64;

/// Only a refusal proves that no one listens: a busy or forbidden socket may well be another gate's.
bool isAbandonedSocket(const UnixStream::endpoint& endpoint)
{
    const os::FileDescriptor probe(::socket(AF_UNIX, SOCK_STREAM | SOCK_NONBLOCK | SOCK_CLOEXEC, 0));
    return ::connect(probe.get(), endpoint.data(), static_cast<socklen_t>(endpoint.size())) != 0 &&
           errno == ECONNREFUSED;
}

void makeWayForSocket(const std::filesystem::path& socket)
{
    std::filesystem::create_directories(socket.parent_path());
    const auto status = std::filesystem::symlink_status(socket);
    if (!std::filesystem::exists(status)) {
        return;
    }
    if (!std::filesystem::is_socket(status)) {
        throw ControlSocketError(fmt::format("control socket {}: another kind of file is there", socket.string()));
    }
    if (!isAbandonedSocket(socket.native())) {
        throw ControlSocketError(fmt::format("control socket {}: another gate is using it", socket.string()));
    }
    std::filesystem::remove(socket);
}

} // namespace

class ControlServer::Acceptor : public std::enable_shared_from_this<Acceptor> {
public:
    Acceptor(asio::io_context& context, queue::Queue& queue, oversight::GapRegister& gaps, const Options& options)
        : m_queue(queue)
        , m_path(options.socket)
        , m_service(std::in_place, queue, gaps, options)
        , m_listener(context, UnixStream())
        , m_pause(context)
    {
        makeWayForSocket(m_path);
        m_listener.bind(m_path.native());
        // No one can connect until it listens, so the wider mode that it was made with admits no one.
        std::filesystem::permissions(m_path, std::filesystem::perms(0660));
        m_listener.listen();
    }

    void accept()
    {
        m_listener.async_accept(
            [this, self = shared_from_this()](const std::error_code& error, ControlConnection::Socket socket) {
                if (!m_listener.is_open()) {
                    return;
                }
                if (error) {
                    spdlog::warn("control socket: cannot accept a connection: {}", error.message());
                    acceptAfterPause();
                    return;
                }
                admit(std::move(socket));
                accept();
            });
    }

    void stop()
    {
        std::error_code ignored;
        std::filesystem::remove(m_path, ignored);
        m_listener.close(ignored);
        for (const auto& connection : std::exchange(m_connections, {})) {
            connection->close();
        }
        m_service.reset();
    }

private:
    /// Out of descriptors, accepting again at once would only spin.
    void acceptAfterPause()
    {
        m_pause.expires_after(std::chrono::milliseconds(250));
        m_pause.async_wait([self = shared_from_this()](const std::error_code&) { self->accept(); });
    }

    void admit(ControlConnection::Socket socket)
    {
        std::erase_if(m_connections, [](const auto& connection) { return !connection->isOpen(); });
        const auto connection = std::make_shared<ControlConnection>(std::move(socket), *m_service, m_queue);
        if (m_connections.size() >= mostControlConnections) {
            connection->dismiss({control::Failure::Cause::Internal,
                                 fmt::format("The gate already has {} control connections.", m_connections.size())});
            return;
        }
        m_connections.push_back(connection);
        connection->start();
    }

    queue::Queue& m_queue;
    std::filesystem::path m_path;
    std::optional<ControlService> m_service;
    UnixStream::acceptor m_listener;
    asio::steady_timer m_pause;
    std::vector<std::shared_ptr<ControlConnection>> m_connections;
};

ControlServer::ControlServer(asio::io_context& context, queue::Queue& queue, oversight::GapRegister& gaps,
                             const Options& options)
{
    try {
        m_acceptor = std::make_shared<Acceptor>(context, queue, gaps, options);
    } catch (const std::system_error& error) {
        throw ControlSocketError(fmt::format("control socket {}: {}", options.socket.string(), error.code().message()));
    }
    m_acceptor->accept();
}

ControlServer::~ControlServer()
{
    m_acceptor->stop();
}

} // namespace countersign::server

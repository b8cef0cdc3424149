#include "server/ControlConnection.h"

#include "server/Freezing.h"

#include <asio/dispatch.hpp>
#include <asio/write.hpp>

#include <utility>

namespace countersign::server {

ControlConnection::ControlConnection(Socket socket, ControlService& service, queue::Queue& queue)
    : m_socket(std::move(socket))
    , m_service(service)
    , m_queue(queue)
{
}

void ControlConnection::dismiss(control::Failure failure)
{
    m_isDismissed = true;
    m_subscriptions.clear();
    reply(control::encode(control::Reply{0, std::move(failure)}));
}

void ControlConnection::close()
{
    m_subscriptions.clear();
    std::error_code ignored;
    m_socket.close(ignored);
}

void ControlConnection::read()
{
    m_isReading = true;
    m_socket.async_read_some(asio::buffer(m_input),
                             [this, self = shared_from_this()](const std::error_code& error, std::size_t size) {
                                 m_isReading = false;
                                 if (error) {
                                     close();
                                     return;
                                 }
                                 m_decoder.feed({m_input.data(), size});
                                 serveNext();
                             });
}

void ControlConnection::serveNext()
{
    if (!isOpen() || m_isReading || m_isServing || !m_sending.empty()) {
        return;
    }
    if (m_isDismissed) {
        close();
        return;
    }
    try {
        if (const auto frame = m_decoder.next()) {
            serve(*frame);
        } else {
            read();
        }
    } catch (const model::FormatError& error) {
        dismiss({control::Failure::Cause::BadCall, error.what()});
    } catch (const std::exception& error) {
        dismiss({control::Failure::Cause::Internal, error.what()});
    }
}

void ControlConnection::serve(const std::string& frame)
{
    const auto call = control::decodeCall(frame);
    if (std::holds_alternative<control::Subscribe>(call.body)) {
        m_subscriptions = {
            m_queue.listen([this](const model::RequestSummary& summary) { tell(control::Changed{summary}); }),
            m_queue.listenToFreezes([this] { tell(freezeListOf(m_queue)); }),
            m_service.gaps().listen([this](std::size_t open) { tell(control::GapsChanged{open}); })};
    }
    // A freeze or a decision must not wait for a check, which can take minutes. One at a time steps aside.
    const bool isAside = std::holds_alternative<control::CheckTarget>(call.body) && !m_isChecking;
    (isAside ? m_isChecking : m_isServing) = true;
    // Dispatched, not posted: a subscriber's list must go out before the first change to it.
    m_service.serve(call, [weak = weak_from_this(), isAside, executor = m_socket.get_executor()](std::string answer) {
        asio::dispatch(executor, [weak, isAside, answer = std::move(answer)]() mutable {
            if (const auto self = weak.lock()) {
                (isAside ? self->m_isChecking : self->m_isServing) = false;
                self->reply(std::move(answer));
            }
        });
    });
    if (isAside) {
        serveNext();
    }
}

void ControlConnection::reply(std::string frame)
{
    m_unsent = m_unsent.empty() ? std::move(frame) : m_unsent + frame;
    flush();
}

void ControlConnection::tell(control::ReplyBody news)
{
    constexpr std::size_t largestBacklog = 4UL << 20U;
    const auto frame = control::encode(control::Reply{0, std::move(news)});
    m_backlog += frame.size();
    if (m_backlog > largestBacklog) {
        close();
        return;
    }
    m_unsent += frame;
    flush();
}

void ControlConnection::flush()
{
    if (!isOpen() || !m_sending.empty() || m_unsent.empty()) {
        return;
    }
    m_sending = std::exchange(m_unsent, {});
    m_backlog = 0;
    asio::async_write(m_socket, asio::buffer(m_sending),
                      [this, self = shared_from_this()](const std::error_code& error, std::size_t) {
                          std::string().swap(m_sending);
                          if (error) {
                              close();
                              return;
                          }
                          flush();
                          serveNext();
                      });
}

} // namespace countersign::server

#pragma once

#include "control/Messages.h"
#include "os/WorkerPool.h"

#include <QObject>

namespace countersign::ui {

/// Turns a connection's bytes into replies on a thread of its own, since one may be hundreds of megabytes long. All of
/// them go that way, which keeps their order.
class ReplyReader : public QObject {
    Q_OBJECT

public:
    ReplyReader();

    void feed(const QByteArray& bytes);
    /// Calls `then` from the event loop, after the replies that were fed before.
    void afterReplies(std::function<void()> then);
    /// Starts afresh. Nothing that was fed or asked for before is heard of again.
    void reset();

signals:
    void replied(const countersign::control::Reply& reply);
    void failed(const std::string& cause);

private:
    struct Stream;

    void decode(const std::shared_ptr<Stream>& stream, const QByteArray& bytes);
    void deliver(const std::shared_ptr<Stream>& stream, std::function<void()> news);

    std::shared_ptr<Stream> m_stream;
    os::WorkerPool m_thread{1};
};

} // namespace countersign::ui

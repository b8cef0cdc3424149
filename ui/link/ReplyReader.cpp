#include "ui/link/ReplyReader.h"

#include "control/FrameDecoder.h"

namespace countersign::ui {

struct ReplyReader::Stream {
    control::FrameDecoder frames{control::maxReplySize};
};

ReplyReader::ReplyReader()
{
    reset();
}

void ReplyReader::feed(const QByteArray& bytes)
{
    m_thread.post([this, stream = m_stream, bytes] { decode(stream, bytes); });
}

void ReplyReader::afterReplies(std::function<void()> then)
{
    m_thread.post([this, stream = m_stream, then = std::move(then)] { deliver(stream, then); });
}

void ReplyReader::reset()
{
    m_stream = std::make_shared<Stream>();
}

void ReplyReader::decode(const std::shared_ptr<Stream>& stream, const QByteArray& bytes)
{
    try {
        stream->frames.feed({bytes.constData(), static_cast<std::size_t>(bytes.size())});
        while (const auto frame = stream->frames.next()) {
            const auto reply = std::make_shared<control::Reply>(control::decodeReply(*frame));
            deliver(stream, [this, reply] { emit replied(*reply); });
        }
    } catch (const std::exception& error) {
        deliver(stream, [this, cause = std::string(error.what())] { emit failed(cause); });
    }
}

void ReplyReader::deliver(const std::shared_ptr<Stream>& stream, std::function<void()> news)
{
    QMetaObject::invokeMethod(
        this,
        [this, stream, news = std::move(news)] {
            if (stream == m_stream) {
                news();
            }
        },
        Qt::QueuedConnection);
}

} // namespace countersign::ui

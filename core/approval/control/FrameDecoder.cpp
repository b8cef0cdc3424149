#include "control/FrameDecoder.h"

#include "model/Encoding.h"

namespace countersign::control {

FrameDecoder::FrameDecoder(std::size_t maxFrameSize)
    : m_maxFrameSize(maxFrameSize)
{
}

void FrameDecoder::feed(std::string_view bytes)
{
    m_buffer.erase(0, m_frameStart).append(bytes);
    m_searchStart -= m_frameStart;
    m_frameStart = 0;
}

std::optional<std::string> FrameDecoder::next()
{
    m_searchStart = std::min(m_buffer.find('\n', m_searchStart), m_buffer.size());
    const std::size_t size = m_searchStart - m_frameStart;
    if (size > m_maxFrameSize) {
        throw model::FormatError("a message is longer than the limit of " + std::to_string(m_maxFrameSize) + " bytes");
    }
    if (m_searchStart == m_buffer.size()) {
        return std::nullopt;
    }
    std::string frame = m_buffer.substr(m_frameStart, size);
    m_frameStart = ++m_searchStart;
    return frame;
}

} // namespace countersign::control

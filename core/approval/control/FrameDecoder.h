#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace countersign::control {

inline constexpr std::size_t maxCallSize = std::size_t{64} * 1024;
inline constexpr std::size_t maxReplySize = std::size_t{512} * 1024 * 1024;

/// Cuts a stream of bytes into frames, which are lines. Call `next` until it has none after each `feed`.
class FrameDecoder {
public:
    explicit FrameDecoder(std::size_t maxFrameSize);

    void feed(std::string_view bytes);

    /// Throws model::FormatError as soon as a frame outgrows the limit; the connection is then to be closed.
    std::optional<std::string> next();

private:
    std::size_t m_maxFrameSize;
    std::string m_buffer;
    std::size_t m_frameStart = 0;
    std::size_t m_searchStart = 0;
};

} // namespace countersign::control

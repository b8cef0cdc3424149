#pragma once

#include <cstdint>
#include <optional>
#include <stdexcept>
#include <string>
#include <string_view>

namespace countersign::wire {

/// The peer sent bytes that are no message of the protocol.
class ProtocolError : public std::runtime_error {
public:
    using std::runtime_error::runtime_error;
};

/// What the first five bytes of a message say.
struct Header {
    static constexpr std::size_t length = 5;

    char type = 0;
    /// Of the whole message, these five bytes included.
    std::size_t size = 0;
};

/// Gives nothing until the header has arrived whole.
std::optional<Header> peekHeader(std::string_view bytes);

/// One whole message, in someone else's buffer.
struct Frame {
    std::string_view bytes;

    [[nodiscard]] char type() const { return bytes.front(); }
    [[nodiscard]] std::string_view body() const { return bytes.substr(Header::length); }
};

/// Takes a message's body apart. Reading past its end is a ProtocolError.
class Reader {
public:
    explicit Reader(std::string_view body)
        : m_rest(body)
    {
    }

    char byte();
    std::uint16_t int16();
    std::uint32_t int32();
    std::string_view bytes(std::size_t count);
    std::string_view text();
    /// A length and that many bytes, or NULL.
    std::optional<std::string_view> value();

    [[nodiscard]] std::string_view rest() const { return m_rest; }
    void expectEnd() const;

private:
    std::string_view m_rest;
};

/// Appends one message to a buffer, and fills in its length when it goes out of scope.
class Writer {
public:
    Writer(std::string& buffer, char type);
    Writer(const Writer&) = delete;
    Writer& operator=(const Writer&) = delete;
    ~Writer();

    Writer& byte(char value);
    Writer& int16(std::size_t value);
    Writer& int32(std::size_t value);
    Writer& bytes(std::string_view value);
    Writer& text(std::string_view value);
    Writer& value(std::optional<std::string_view> value);

private:
    std::string& m_buffer;
    std::size_t m_lengthOffset;
};

} // namespace countersign::wire

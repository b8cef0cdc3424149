#include "wire/Frame.h"

#include <limits>

namespace countersign::wire {
namespace {

constexpr std::uint32_t nullLength = std::numeric_limits<std::uint32_t>::max();

std::uint32_t readBigEndian(std::string_view bytes)
{
    std::uint32_t value = 0;
    for (const char byte : bytes) {
        value = value << 8U | static_cast<unsigned char>(byte);
    }
    return value;
}

void writeBigEndian(char* out, std::size_t width, std::size_t value)
{
    for (std::size_t index = width; index-- > 0; value >>= 8U) {
        out[index] = static_cast<char>(value & 0xffU);
    }
}

} // namespace

std::optional<Header> peekHeader(std::string_view bytes)
{
    if (bytes.size() < Header::length) {
        return std::nullopt;
    }
    const std::size_t length = readBigEndian(bytes.substr(1, 4));
    if (length < 4 || length > static_cast<std::size_t>(std::numeric_limits<std::int32_t>::max())) {
        throw ProtocolError("invalid message length");
    }
    return Header{bytes.front(), length + 1};
}

char Reader::byte()
{
    return bytes(1).front();
}

std::uint16_t Reader::int16()
{
    return static_cast<std::uint16_t>(readBigEndian(bytes(2)));
}

std::uint32_t Reader::int32()
{
    return readBigEndian(bytes(4));
}

std::string_view Reader::bytes(std::size_t count)
{
    if (count > m_rest.size()) {
        throw ProtocolError("insufficient data left in message");
    }
    const auto taken = m_rest.substr(0, count);
    m_rest.remove_prefix(count);
    return taken;
}

std::string_view Reader::text()
{
    const auto end = m_rest.find('\0');
    if (end == std::string_view::npos) {
        throw ProtocolError("invalid string in message");
    }
    return bytes(end + 1).substr(0, end);
}

std::optional<std::string_view> Reader::value()
{
    const auto length = int32();
    return length == nullLength ? std::nullopt : std::optional(bytes(length));
}

void Reader::expectEnd() const
{
    if (!m_rest.empty()) {
        throw ProtocolError("invalid message format");
    }
}

Writer::Writer(std::string& buffer, char type)
    : m_buffer(buffer)
    , m_lengthOffset(buffer.size() + 1)
{
    byte(type).int32(0);
}

Writer::~Writer()
{
    writeBigEndian(&m_buffer[m_lengthOffset], 4, m_buffer.size() - m_lengthOffset);
}

Writer& Writer::byte(char value)
{
    m_buffer.push_back(value);
    return *this;
}

Writer& Writer::int16(std::size_t value)
{
    m_buffer.append(2, '\0');
    writeBigEndian(&m_buffer[m_buffer.size() - 2], 2, value);
    return *this;
}

Writer& Writer::int32(std::size_t value)
{
    m_buffer.append(4, '\0');
    writeBigEndian(&m_buffer[m_buffer.size() - 4], 4, value);
    return *this;
}

Writer& Writer::bytes(std::string_view value)
{
    m_buffer.append(value);
    return *this;
}

Writer& Writer::text(std::string_view value)
{
    return bytes(value.substr(0, value.find('\0'))).byte('\0');
}

Writer& Writer::value(std::optional<std::string_view> value)
{
    return value ? int32(value->size()).bytes(*value) : int32(nullLength);
}

} // namespace countersign::wire

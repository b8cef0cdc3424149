#include "targets/Property.h"
#include "targets/Target.h"
#include "wire/Backend.h"
#include "wire/Startup.h"

namespace countersign::fuzz {
namespace {

using wire::ProtocolError;

/// What a reader has made of a connection's bytes.
struct WireStream {
    /// The bytes of each start-up packet, and then of each message.
    std::vector<std::string> packets;
    std::vector<std::string> messages;
    bool isRefused = false;

    bool operator==(const WireStream&) const = default;
};

bool checkOptions(std::string_view options)
{
    const auto settings = unlessRefused<ProtocolError>([&] { return wire::parseOptions(options); });
    require(!settings || wire::parseOptions(wire::formatOptions(*settings)) == *settings,
            "options are passed on with the meaning that the gate read in them");
    return settings.has_value();
}

void checkStartup(const wire::StartupMessage& startup, std::string_view bytes)
{
    if (startup.majorVersion != 3) {
        require(startup.parameters.empty(), "nothing is read from a packet of another protocol");
        return;
    }
    std::string encoded;
    {
        wire::Writer writer(encoded, '\0');
        writer.int16(startup.majorVersion).int16(startup.minorVersion);
        for (const auto& [name, value] : startup.parameters) {
            writer.text(name).text(value);
            checkOptions(value);
        }
        writer.byte('\0');
    }
    require(encoded.substr(1) == bytes, "a start-up message accounts for each of its bytes");
}

/// Returns whether more start-up packets may follow.
bool takePackets(std::string& buffer, WireStream& stream)
{
    for (std::string before = buffer; const auto packet = wire::takeStartupPacket(buffer); before = buffer) {
        require(buffer.size() < before.size() && before.ends_with(buffer), "a packet is taken off the front");
        stream.packets.push_back(before.substr(0, before.size() - buffer.size()));
        if (const auto* startup = std::get_if<wire::StartupMessage>(&*packet)) {
            checkStartup(*startup, stream.packets.back());
            return false;
        }
    }
    return true;
}

void takeMessages(std::string& buffer, WireStream& stream)
{
    for (auto header = wire::peekHeader(buffer); header && header->size <= buffer.size();
         header = wire::peekHeader(buffer)) {
        require(header->size >= wire::Header::length && header->type == buffer.front(), "a message holds its header");
        stream.messages.push_back(buffer.substr(0, header->size));
        buffer.erase(0, header->size);
    }
}

WireStream readWire(std::string_view bytes, std::size_t pieceSize)
{
    WireStream stream;
    std::string buffer;
    // A packet starts with the high byte of a small length, and a message with its type.
    bool isStarting = bytes.starts_with('\0');
    try {
        for (std::size_t start = 0; start < bytes.size(); start += pieceSize) {
            buffer += bytes.substr(start, pieceSize);
            isStarting = isStarting && takePackets(buffer, stream);
            if (!isStarting) {
                takeMessages(buffer, stream);
            }
        }
    } catch (const ProtocolError&) {
        stream.isRefused = true;
    }
    return stream;
}

/// The gate forwards what it encodes, so the server must see exactly what the gate has judged.
bool checkFrontend(wire::Frame frame)
{
    const auto message = unlessRefused<ProtocolError>([&] { return wire::decodeFrontend(frame); });
    if (message) {
        std::string encoded;
        wire::encode(encoded, *message);
        require(encoded == frame.bytes, "a client's message encodes to the bytes that it came from");
    }
    return message.has_value();
}

std::string reencodedDiagnostic(wire::Frame frame)
{
    auto diagnostic = wire::Diagnostic::decode(frame);
    std::string encoded;
    diagnostic.encode(encoded);

    const auto isNegative = [&] { return diagnostic[wire::Diagnostic::Field::Position].starts_with('-'); };
    const bool wasNegative = isNegative();
    diagnostic.shiftPosition(1'000'000);
    require(wasNegative || !isNegative(), "a position does not wrap around");
    return encoded;
}

std::string reencodedRowDescription(wire::Frame frame)
{
    const auto names = wire::decodeColumnNames(frame);
    std::string binary;
    wire::encodeWithFormats(binary, frame, {wire::Format::Binary});
    require(wire::decodeColumnNames({binary}) == names, "a change of formats keeps the columns");

    wire::Reader reader(frame.body());
    std::vector<wire::Format> formats(reader.int16());
    for (auto& format : formats) {
        constexpr std::size_t bytesBetweenNameAndFormat = 16;
        reader.text();
        reader.bytes(bytesBetweenNameAndFormat);
        format = static_cast<wire::Format>(reader.int16());
    }
    std::string encoded;
    wire::encodeWithFormats(encoded, {binary}, formats);
    return encoded;
}

template <typename Item, typename Write>
std::string encodedList(char type, const std::vector<Item>& items, Write write)
{
    std::string encoded;
    {
        wire::Writer writer(encoded, type);
        writer.int16(items.size());
        for (const Item& item : items) {
            (writer.*write)(item);
        }
    }
    return encoded;
}

std::string reencodedBackend(wire::Frame frame)
{
    switch (frame.type()) {
    case wire::backend::errorResponse:
    case wire::backend::noticeResponse:
        return reencodedDiagnostic(frame);
    case wire::backend::rowDescription:
        return reencodedRowDescription(frame);
    case wire::backend::dataRow:
        return encodedList(frame.type(), wire::decodeDataRow(frame), &wire::Writer::value);
    case wire::backend::parameterDescription:
        return encodedList(frame.type(), wire::decodeParameterDescription(frame), &wire::Writer::int32);
    case wire::backend::parameterStatus: {
        std::string encoded;
        wire::ParameterStatus::decode(frame).encode(encoded);
        return encoded;
    }
    default:
        throw ProtocolError("the gate relays this type without reading it");
    }
}

/// These decoders pass over whatever a server might append.
bool checkBackend(wire::Frame frame)
{
    const auto encoded = unlessRefused<ProtocolError>([&] { return reencodedBackend(frame); });
    require(!encoded || frame.body().starts_with(wire::Frame{*encoded}.body()),
            "a server's message encodes to the bytes that were read of it");
    return encoded.has_value();
}

} // namespace

/// The input is what either side sends on a connection, and also the value of `options`.
bool checkWire(std::string_view input)
{
    const WireStream stream = readWire(input, input.size());
    for (const std::size_t pieceSize : pieceSizesFor(input)) {
        require(readWire(input, pieceSize) == stream, "a stream reads the same however it is split");
    }

    std::size_t acceptedSize = 0;
    for (const std::string& packet : stream.packets) {
        acceptedSize += packet.size();
    }
    for (const std::string& message : stream.messages) {
        // With no spare capacity behind it, so that the sanitizer sees a read past the end.
        const std::vector<char> exact(message.begin(), message.end());
        const wire::Frame frame{{exact.data(), exact.size()}};
        const bool isFrontend = checkFrontend(frame);
        acceptedSize += checkBackend(frame) || isFrontend ? message.size() : 0;
    }
    return checkOptions(input) || acceptedSize == input.size();
}

} // namespace countersign::fuzz

#include "wire/Startup.h"

#include <algorithm>
#include <cctype>

namespace countersign::wire {
namespace {

/// The server's own limit.
constexpr std::size_t maxStartupLength = 10'000;
constexpr std::uint16_t specialMajor = 1234;
constexpr std::uint16_t cancelMinor = 5678;
constexpr std::uint16_t sslMinor = 5679;
constexpr std::uint16_t gssMinor = 5680;

StartupPacket readStartupPacket(Reader& reader)
{
    StartupMessage message{reader.int16(), reader.int16()};
    if (message.majorVersion == specialMajor) {
        switch (message.minorVersion) {
        case cancelMinor:
            return CancelRequest{{reader.int32(), reader.int32()}};
        case sslMinor:
            return SslRequest{};
        case gssMinor:
            return GssEncRequest{};
        default:
            break;
        }
    }
    if (message.majorVersion != 3) {
        reader.bytes(reader.rest().size());
        return message;
    }
    for (auto name = reader.text(); !name.empty(); name = reader.text()) {
        message.parameters.emplace_back(name, reader.text());
    }
    return message;
}

bool isSpace(char character)
{
    return std::isspace(static_cast<unsigned char>(character)) != 0;
}

std::vector<std::string> splitWords(std::string_view text)
{
    std::vector<std::string> words(1);
    for (std::size_t index = 0; index < text.size(); ++index) {
        if (isSpace(text[index])) {
            words.emplace_back();
        } else if (text[index] != '\\' || ++index < text.size()) {
            words.back() += text[index];
        }
    }
    std::erase(words, "");
    return words;
}

} // namespace

std::optional<StartupPacket> takeStartupPacket(std::string& bytes)
{
    if (bytes.size() < 4) {
        return std::nullopt;
    }
    const std::size_t length = Reader(bytes).int32();
    if (length < 8 || length > maxStartupLength) {
        throw ProtocolError("invalid length of startup packet");
    }
    if (bytes.size() < length) {
        return std::nullopt;
    }
    Reader reader(std::string_view(bytes).substr(4, length - 4));
    auto packet = readStartupPacket(reader);
    reader.expectEnd();
    bytes.erase(0, length);
    return packet;
}

Parameters parseOptions(std::string_view options)
{
    Parameters settings;
    const auto words = splitWords(options);
    for (auto word = words.begin(); word != words.end(); ++word) {
        if (!word->starts_with("-c") && !word->starts_with("--")) {
            throw ProtocolError("only -c name=value is accepted in options, not \"" + *word + '"');
        }
        const auto setting = *word == "-c" && std::next(word) != words.end() ? *++word : word->substr(2);
        const auto equals = setting.find('=');
        if (equals == std::string::npos || equals == 0) {
            throw ProtocolError("the option \"" + setting + "\" needs the form name=value");
        }
        auto name = setting.substr(0, equals);
        std::ranges::replace(name, '-', '_');
        settings.emplace_back(std::move(name), setting.substr(equals + 1));
    }
    return settings;
}

std::string formatOptions(const Parameters& settings)
{
    std::string options;
    const auto appendEscaped = [&](std::string_view text) {
        for (const char character : text) {
            if (isSpace(character) || character == '\\') {
                options += '\\';
            }
            options += character;
        }
    };
    for (const auto& [name, value] : settings) {
        options += options.empty() ? "-c " : " -c ";
        appendEscaped(name);
        options += '=';
        appendEscaped(value);
    }
    return options;
}

} // namespace countersign::wire

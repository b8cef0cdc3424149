#include "signing/SshWire.h"

#include "signing/Sodium.h"

#include <algorithm>

namespace countersign::signing {

std::string sshInteger(std::uint32_t value)
{
    return {static_cast<char>(value >> 24U), static_cast<char>(value >> 16U), static_cast<char>(value >> 8U),
            static_cast<char>(value)};
}

std::string sshString(std::string_view bytes)
{
    return sshInteger(static_cast<std::uint32_t>(bytes.size())).append(bytes);
}

std::string ed25519Blob(std::string_view payload)
{
    return sshString(ed25519Name) + sshString(payload);
}

std::optional<std::string_view> payloadOfBlob(std::string_view blob, std::size_t size)
{
    SshReader reader(blob);
    const std::string_view algorithm = reader.string();
    const std::string_view payload = reader.string();
    if (!reader.hasReadExactly() || algorithm != ed25519Name || payload.size() != size) {
        return std::nullopt;
    }
    return payload;
}

std::string keyBlob(const PublicKey& key)
{
    return ed25519Blob(textOf(key.bytes));
}

std::optional<PublicKey> keyFromBlob(std::string_view blob)
{
    PublicKey key;
    const auto payload = payloadOfBlob(blob, key.bytes.size());
    if (!payload) {
        return std::nullopt;
    }
    std::copy_n(bytesOf(*payload), key.bytes.size(), key.bytes.begin());
    return key;
}

SshReader::SshReader(std::string_view bytes)
    : m_rest(bytes)
{
}

std::string_view SshReader::bytes(std::size_t size)
{
    if (size > m_rest.size()) {
        m_hasOverrun = true;
        return {};
    }
    const std::string_view taken = m_rest.substr(0, size);
    m_rest.remove_prefix(size);
    return taken;
}

std::uint32_t SshReader::integer()
{
    std::uint32_t value = 0;
    for (const char byte : bytes(sizeof value)) {
        value = (value << 8U) | static_cast<unsigned char>(byte);
    }
    return value;
}

std::string_view SshReader::string()
{
    return bytes(integer());
}

std::string_view takeWord(std::string_view& line, std::string_view blanks)
{
    line.remove_prefix(std::min(line.find_first_not_of(blanks), line.size()));
    std::size_t length = 0;
    bool isQuoted = false;
    while (length < line.size() && (isQuoted || blanks.find(line[length]) == std::string_view::npos)) {
        isQuoted = isQuoted != (line[length] == '"');
        ++length;
    }
    const std::string_view word = line.substr(0, length);
    line.remove_prefix(length);
    return word;
}

} // namespace countersign::signing

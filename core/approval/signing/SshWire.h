#pragma once

#include "signing/PublicKey.h"

#include <cstdint>
#include <optional>

/// The data types of RFC 4251, in which OpenSSH writes keys and signatures. Private to this module.
namespace countersign::signing {

inline constexpr std::string_view ed25519Name = "ssh-ed25519";

std::string sshInteger(std::uint32_t value);
std::string sshString(std::string_view bytes);

/// An Ed25519 key or signature behind the name of its algorithm.
std::string ed25519Blob(std::string_view payload);
std::optional<std::string_view> payloadOfBlob(std::string_view blob, std::size_t size);

std::string keyBlob(const PublicKey& key);
std::optional<PublicKey> keyFromBlob(std::string_view blob);

/// Reading past the end yields zeros and empty strings, and is reported once, by `hasReadExactly`.
class SshReader {
public:
    explicit SshReader(std::string_view bytes);

    std::string_view bytes(std::size_t size);
    std::uint32_t integer();
    std::string_view string();

    bool hasReadExactly() const { return !m_hasOverrun && m_rest.empty(); }

private:
    std::string_view m_rest;
    bool m_hasOverrun = false;
};

/// Removes the next word, and the blanks before it, from a line of an OpenSSH file. Blanks between double quotes
/// belong to the word.
std::string_view takeWord(std::string_view& line, std::string_view blanks = " \t\r\n");

} // namespace countersign::signing

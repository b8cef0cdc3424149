#pragma once

#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>

/// This module's private bridge between libsodium's arrays of bytes and strings.
namespace countersign::signing {

/// To be called before anything else of libsodium's. Throws Error.
void ensureSodium();

/// Locked against swapping, fenced by guard pages, and wiped when freed.
std::shared_ptr<unsigned char> allocateGuarded(std::size_t size);

std::string randomBytes(std::size_t size);
std::string sha256(std::string_view bytes);
std::string sha512(std::string_view bytes);

std::string toBase64(std::string_view bytes);
/// Passes over line breaks.
std::optional<std::string> fromBase64(std::string_view text);

inline const unsigned char* bytesOf(std::string_view text)
{
    return reinterpret_cast<const unsigned char*>(text.data());
}

inline unsigned char* writableBytesOf(std::string& text)
{
    return reinterpret_cast<unsigned char*>(text.data());
}

inline std::string_view textOf(std::span<const unsigned char> bytes)
{
    return {reinterpret_cast<const char*>(bytes.data()), bytes.size()};
}

} // namespace countersign::signing

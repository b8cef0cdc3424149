#include "signing/Sodium.h"

#include "signing/Error.h"

#include <sodium.h>

#include <algorithm>

namespace countersign::signing {

void ensureSodium()
{
    static const bool isReady = sodium_init() >= 0;
    if (!isReady) {
        throw Error("libsodium could not be initialised");
    }
}

std::shared_ptr<unsigned char> allocateGuarded(std::size_t size)
{
    ensureSodium();
    auto* memory = static_cast<unsigned char*>(sodium_malloc(size));
    if (memory == nullptr) {
        throw std::bad_alloc();
    }
    return {memory, sodium_free};
}

std::string randomBytes(std::size_t size)
{
    ensureSodium();
    std::string bytes(size, '\0');
    randombytes_buf(bytes.data(), size);
    return bytes;
}

std::string sha256(std::string_view bytes)
{
    ensureSodium();
    std::string digest(crypto_hash_sha256_BYTES, '\0');
    crypto_hash_sha256(writableBytesOf(digest), bytesOf(bytes), bytes.size());
    return digest;
}

std::string sha512(std::string_view bytes)
{
    ensureSodium();
    std::string digest(crypto_hash_sha512_BYTES, '\0');
    crypto_hash_sha512(writableBytesOf(digest), bytesOf(bytes), bytes.size());
    return digest;
}

std::string toBase64(std::string_view bytes)
{
    std::string text(sodium_base64_encoded_len(bytes.size(), sodium_base64_VARIANT_ORIGINAL), '\0');
    sodium_bin2base64(text.data(), text.size(), bytesOf(bytes), bytes.size(), sodium_base64_VARIANT_ORIGINAL);
    text.pop_back();
    return text;
}

std::optional<std::string> fromBase64(std::string_view text)
{
    // libsodium takes the zero that ends its list of ignored characters for one of them, and in some versions
    // reads bytes beyond ASCII as digits.
    if (std::ranges::any_of(text, [](unsigned char byte) { return byte == 0 || byte >= 0x80; })) {
        return std::nullopt;
    }
    std::string bytes(text.size(), '\0');
    std::size_t size = 0;
    if (sodium_base642bin(writableBytesOf(bytes), bytes.size(), text.data(), text.size(), "\r\n", &size, nullptr,
                          sodium_base64_VARIANT_ORIGINAL) != 0) {
        return std::nullopt;
    }
    bytes.resize(size);
    return bytes;
}

} // namespace countersign::signing

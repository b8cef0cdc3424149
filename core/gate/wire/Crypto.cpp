#include "wire/Crypto.h"

#include <openssl/evp.h>
#include <sodium.h>

#include <algorithm>
#include <stdexcept>

namespace countersign::wire {
namespace {

const unsigned char* unsignedData(std::string_view bytes)
{
    return reinterpret_cast<const unsigned char*>(bytes.data());
}

unsigned char* writableData(std::string& bytes)
{
    return reinterpret_cast<unsigned char*>(bytes.data());
}

} // namespace

std::string sha256(std::string_view data)
{
    std::string digest(digestLength, '\0');
    crypto_hash_sha256(writableData(digest), unsignedData(data), data.size());
    return digest;
}

std::string hmacSha256(std::string_view key, std::string_view data)
{
    crypto_auth_hmacsha256_state state;
    crypto_auth_hmacsha256_init(&state, unsignedData(key), key.size());
    crypto_auth_hmacsha256_update(&state, unsignedData(data), data.size());
    std::string digest(digestLength, '\0');
    crypto_auth_hmacsha256_final(&state, writableData(digest));
    return digest;
}

std::string pbkdf2Sha256(std::string_view password, std::string_view salt, int iterations)
{
    std::string key(digestLength, '\0');
    if (PKCS5_PBKDF2_HMAC(password.data(), static_cast<int>(password.size()), unsignedData(salt),
                          static_cast<int>(salt.size()), iterations, EVP_sha256(), digestLength,
                          writableData(key)) != 1) {
        throw std::runtime_error("OpenSSL could not derive a key from the password");
    }
    return key;
}

std::string randomBytes(std::size_t count)
{
    if (sodium_init() < 0) {
        throw std::runtime_error("libsodium found no source of randomness");
    }
    std::string bytes(count, '\0');
    randombytes_buf(bytes.data(), count);
    return bytes;
}

bool equalInConstantTime(std::string_view left, std::string_view right)
{
    return left.size() == right.size() && sodium_memcmp(left.data(), right.data(), left.size()) == 0;
}

std::string toBase64(std::string_view bytes)
{
    std::string text(sodium_base64_encoded_len(bytes.size(), sodium_base64_VARIANT_ORIGINAL), '\0');
    sodium_bin2base64(text.data(), text.size(), unsignedData(bytes), bytes.size(), sodium_base64_VARIANT_ORIGINAL);
    text.pop_back();
    return text;
}

std::optional<std::string> fromBase64(std::string_view text)
{
    // Some versions of libsodium read bytes beyond ASCII as digits.
    if (std::ranges::any_of(text, [](unsigned char byte) { return byte >= 0x80; })) {
        return std::nullopt;
    }
    std::string bytes(text.size(), '\0');
    std::size_t length = 0;
    if (text.empty() || sodium_base642bin(writableData(bytes), bytes.size(), text.data(), text.size(), nullptr, &length,
                                          nullptr, sodium_base64_VARIANT_ORIGINAL) != 0) {
        return std::nullopt;
    }
    bytes.resize(length);
    return bytes;
}

} // namespace countersign::wire

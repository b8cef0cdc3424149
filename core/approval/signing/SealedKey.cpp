#include "signing/SealedKey.h"

#include "model/Text.h"
#include "signing/Sodium.h"
#include "signing/SshWire.h"

#include <fmt/core.h>
#include <sodium.h>

namespace countersign::signing {
namespace {

constexpr std::string_view sealedKeyLabel = "countersign-sealed-key";
constexpr std::string_view sealedKeyVersion = "1";
constexpr std::size_t leastPassphraseLength = 8;

constexpr std::uint32_t sealingPasses = 3;
constexpr std::uint32_t sealingMemoryKib = 256 * 1024;

/// Any process of the user can rewrite the entry, and must not be able to exhaust the machine through it.
bool isBearableCost(std::uint32_t passes, std::uint32_t memoryKib)
{
    return passes >= 1 && passes <= 4 * sealingPasses && memoryKib >= 8 && memoryKib <= 4 * sealingMemoryKib;
}

std::shared_ptr<unsigned char> stretchPassphrase(std::string_view passphrase, std::string_view salt,
                                                 std::uint32_t passes, std::uint32_t memoryKib)
{
    constexpr std::size_t size = crypto_aead_xchacha20poly1305_ietf_KEYBYTES;
    auto key = allocateGuarded(size);
    if (crypto_pwhash(key.get(), size, passphrase.data(), passphrase.size(), bytesOf(salt), passes,
                      std::size_t{memoryKib} * 1024, crypto_pwhash_ALG_ARGON2ID13) != 0) {
        throw Error(fmt::format("working on the passphrase needs {} MiB of free memory", memoryKib / 1024));
    }
    return key;
}

} // namespace

std::optional<std::string> passphraseWeakness(std::string_view passphrase)
{
    for (std::size_t length = 0; length < leastPassphraseLength; ++length) {
        if (passphrase.empty()) {
            return fmt::format("The passphrase needs at least {} characters.", leastPassphraseLength);
        }
        model::takeCharacter(passphrase);
    }
    return std::nullopt;
}

SealedKey SealedKey::seal(const SigningKey& key, std::string_view passphrase)
{
    if (const auto weakness = passphraseWeakness(passphrase)) {
        throw Error(*weakness);
    }
    SealedKey sealed;
    sealed.m_publicKey = key.publicKey();
    sealed.m_passes = sealingPasses;
    sealed.m_memoryKib = sealingMemoryKib;
    sealed.m_salt = randomBytes(crypto_pwhash_SALTBYTES);
    sealed.m_nonce = randomBytes(crypto_aead_xchacha20poly1305_ietf_NPUBBYTES);
    sealed.m_ciphertext.resize(SigningKey::seedSize + crypto_aead_xchacha20poly1305_ietf_ABYTES);

    const std::string header = sealed.header();
    const auto secret = stretchPassphrase(passphrase, sealed.m_salt, sealed.m_passes, sealed.m_memoryKib);
    crypto_aead_xchacha20poly1305_ietf_encrypt(writableBytesOf(sealed.m_ciphertext), nullptr, key.seed().data(),
                                               key.seed().size(), bytesOf(header), header.size(), nullptr,
                                               bytesOf(sealed.m_nonce), secret.get());
    return sealed;
}

std::optional<SigningKey> SealedKey::unseal(std::string_view passphrase) const
{
    if (passphrase.empty()) {
        return std::nullopt;
    }
    const std::string authenticated = header();
    const auto secret = stretchPassphrase(passphrase, m_salt, m_passes, m_memoryKib);
    const auto seed = allocateGuarded(SigningKey::seedSize);
    if (crypto_aead_xchacha20poly1305_ietf_decrypt(seed.get(), nullptr, nullptr, bytesOf(m_ciphertext),
                                                   m_ciphertext.size(), bytesOf(authenticated), authenticated.size(),
                                                   bytesOf(m_nonce), secret.get()) != 0) {
        return std::nullopt;
    }
    SigningKey key(SigningKey::Seed(seed.get(), SigningKey::seedSize));
    return key.publicKey() == m_publicKey ? std::optional(key) : std::nullopt;
}

std::string SealedKey::header() const
{
    return sshString(keyBlob(m_publicKey)) + sshInteger(m_passes) + sshInteger(m_memoryKib) + m_salt + m_nonce;
}

std::string SealedKey::encode() const
{
    return fmt::format("{} {} {}", sealedKeyLabel, sealedKeyVersion, toBase64(header() + m_ciphertext));
}

SealedKey SealedKey::decode(std::string_view text)
{
    if (takeWord(text) != sealedKeyLabel) {
        throw Error("this is not a sealed Countersign key");
    }
    if (takeWord(text) != sealedKeyVersion) {
        throw Error("the key was sealed by a newer version of Countersign");
    }
    const std::string blob = fromBase64(takeWord(text)).value_or("");
    SshReader reader(blob);
    SealedKey sealed;
    const auto publicKey = keyFromBlob(reader.string());
    sealed.m_passes = reader.integer();
    sealed.m_memoryKib = reader.integer();
    sealed.m_salt = reader.bytes(crypto_pwhash_SALTBYTES);
    sealed.m_nonce = reader.bytes(crypto_aead_xchacha20poly1305_ietf_NPUBBYTES);
    sealed.m_ciphertext = reader.bytes(SigningKey::seedSize + crypto_aead_xchacha20poly1305_ietf_ABYTES);
    if (!publicKey || !reader.hasReadExactly() || !isBearableCost(sealed.m_passes, sealed.m_memoryKib)) {
        throw Error("the sealed key is damaged");
    }
    sealed.m_publicKey = *publicKey;
    return sealed;
}

} // namespace countersign::signing

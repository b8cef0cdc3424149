#pragma once

#include "signing/SigningKey.h"

#include <optional>

namespace countersign::signing {

/// Why a passphrase is too weak to seal a key under, as a sentence; none if it will do.
std::optional<std::string> passphraseWeakness(std::string_view passphrase);

/// A private key encrypted under a passphrase (Argon2id, XChaCha20-Poly1305), with its public half in the clear.
/// Sealing and unsealing take about a second by design, so keep them off a GUI thread.
class SealedKey {
public:
    /// Throws Error for a weak passphrase.
    static SealedKey seal(const SigningKey& key, std::string_view passphrase);

    /// The inverse of `encode`. Throws Error.
    static SealedKey decode(std::string_view text);

    /// One line of ASCII.
    std::string encode() const;

    const PublicKey& publicKey() const { return m_publicKey; }

    /// None for a wrong passphrase.
    std::optional<SigningKey> unseal(std::string_view passphrase) const;

private:
    SealedKey() = default;
    std::string header() const;

    PublicKey m_publicKey;
    std::uint32_t m_passes = 0;
    std::uint32_t m_memoryKib = 0;
    std::string m_salt;
    std::string m_nonce;
    std::string m_ciphertext;
};

} // namespace countersign::signing

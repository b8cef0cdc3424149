#pragma once

#include "signing/PublicKey.h"

#include <memory>
#include <span>

namespace countersign::signing {

/// An Ed25519 private key, in memory that is locked, fenced by guard pages and wiped when the last copy goes.
/// Any thread may use it.
class SigningKey {
public:
    static constexpr std::size_t seedSize = 32;
    using Seed = std::span<const unsigned char, seedSize>;

    static SigningKey generate();
    explicit SigningKey(Seed seed);

    const PublicKey& publicKey() const { return m_publicKey; }

    /// Points into the guarded memory, and is not to be copied out of it.
    Seed seed() const;

    /// A bare Ed25519 signature. Receipts use `signMessage`.
    std::string signRaw(std::string_view bytes) const;

private:
    std::shared_ptr<const unsigned char> m_secret;
    PublicKey m_publicKey;
};

} // namespace countersign::signing

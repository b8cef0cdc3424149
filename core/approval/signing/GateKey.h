#pragma once

#include "signing/SigningKey.h"

#include <filesystem>

namespace countersign::signing {

/// The gate's own key. Its fingerprint names the gate in requests and decisions. Cheap to copy.
class GateKey {
public:
    /// Creates a missing file with mode 0600. Throws Error for one that is damaged or that others can read.
    static GateKey loadOrCreate(const std::filesystem::path& file);

    explicit GateKey(SigningKey key);

    const SigningKey& signingKey() const { return m_key; }
    const PublicKey& publicKey() const { return m_key.publicKey(); }
    std::string fingerprint() const { return publicKey().fingerprint(); }

    /// 32 hexadecimal digits that stand in for a secret: equal for equal secrets, and useless for guessing them.
    std::string keyedDigest(std::string_view secret) const;

private:
    SigningKey m_key;
};

} // namespace countersign::signing

#include "signing/SigningKey.h"

#include "signing/Sodium.h"

#include <sodium.h>

namespace countersign::signing {

static_assert(SigningKey::seedSize == crypto_sign_ed25519_SEEDBYTES);

SigningKey SigningKey::generate()
{
    const auto seed = allocateGuarded(seedSize);
    randombytes_buf(seed.get(), seedSize);
    return SigningKey(Seed(seed.get(), seedSize));
}

SigningKey::SigningKey(Seed seed)
{
    const auto secret = allocateGuarded(crypto_sign_ed25519_SECRETKEYBYTES);
    crypto_sign_ed25519_seed_keypair(m_publicKey.bytes.data(), secret.get(), seed.data());
    sodium_mprotect_readonly(secret.get());
    m_secret = secret;
}

SigningKey::Seed SigningKey::seed() const
{
    // libsodium's secret key is the seed followed by the public key.
    return Seed(m_secret.get(), seedSize);
}

std::string SigningKey::signRaw(std::string_view bytes) const
{
    std::string signature(crypto_sign_ed25519_BYTES, '\0');
    crypto_sign_ed25519_detached(writableBytesOf(signature), nullptr, bytesOf(bytes), bytes.size(), m_secret.get());
    return signature;
}

} // namespace countersign::signing

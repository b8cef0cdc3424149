#include "signing/PublicKey.h"

#include "signing/Sodium.h"
#include "signing/SshWire.h"

#include <sodium.h>

namespace countersign::signing {

PublicKey PublicKey::parse(std::string_view line)
{
    // The text is not quoted back, since it may be a private key that was given by mistake.
    if (takeWord(line) != ed25519Name) {
        throw Error("expected a public key of the form `ssh-ed25519 AAAA…`; no other type of key is supported");
    }
    const auto key = keyFromBlob(fromBase64(takeWord(line)).value_or(""));
    ensureSodium();
    if (!key || crypto_core_ed25519_is_valid_point(key->bytes.data()) == 0) {
        throw Error("the ssh-ed25519 key is damaged or cut short");
    }
    return *key;
}

std::string PublicKey::toOpenSsh() const
{
    return std::string(ed25519Name) + ' ' + toBase64(keyBlob(*this));
}

std::string PublicKey::fingerprint() const
{
    const std::string digest = toBase64(sha256(keyBlob(*this)));
    return "SHA256:" + digest.substr(0, digest.find('='));
}

} // namespace countersign::signing

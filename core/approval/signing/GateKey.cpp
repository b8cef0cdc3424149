#include "signing/GateKey.h"

#include "model/Text.h"
#include "os/Files.h"
#include "signing/Sodium.h"

#include <sodium.h>

namespace countersign::signing {
namespace {

/// The file holds this line and then the seed's 32 bytes.
constexpr std::string_view gateKeyLabel = "countersign-gate-key 1\n";

void createGateKeyFile(const std::filesystem::path& file)
{
    std::string content = std::string(gateKeyLabel).append(textOf(SigningKey::generate().seed()));
    os::createFile(file, content, os::privateFile);
    sodium_memzero(content.data(), content.size());
}

SigningKey readGateKeyFile(const std::filesystem::path& file)
{
    using std::filesystem::perms;
    if ((std::filesystem::status(file).permissions() & (perms::group_all | perms::others_all)) != perms::none) {
        throw Error("the gate's key " + file.string() + " is open to other users; give it mode 600");
    }
    std::string content = os::readFile(file);
    if (!content.starts_with(gateKeyLabel) || content.size() != gateKeyLabel.size() + SigningKey::seedSize) {
        throw Error("the gate's key " + file.string() + " is damaged; restore it from a backup");
    }
    SigningKey key(SigningKey::Seed(bytesOf(content) + gateKeyLabel.size(), SigningKey::seedSize));
    sodium_memzero(content.data(), content.size());
    return key;
}

} // namespace

GateKey GateKey::loadOrCreate(const std::filesystem::path& file)
{
    try {
        if (!std::filesystem::exists(file)) {
            createGateKeyFile(file);
        }
        return GateKey(readGateKeyFile(file));
    } catch (const std::system_error& error) {
        throw Error(error.what());
    }
}

GateKey::GateKey(SigningKey key)
    : m_key(std::move(key))
{
}

std::string GateKey::keyedDigest(std::string_view secret) const
{
    static_assert(crypto_kdf_KEYBYTES == SigningKey::seedSize);
    constexpr std::size_t subkeySize = crypto_generichash_KEYBYTES;
    const auto subkey = allocateGuarded(subkeySize);
    crypto_kdf_derive_from_key(subkey.get(), subkeySize, 1, "redacted", m_key.seed().data());

    std::string digest(16, '\0');
    crypto_generichash(writableBytesOf(digest), digest.size(), bytesOf(secret), secret.size(), subkey.get(),
                       subkeySize);
    return model::toHex(digest);
}

} // namespace countersign::signing

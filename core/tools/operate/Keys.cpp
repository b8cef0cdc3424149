#include "operate/Keys.h"

#include "keychain/Keychain.h"
#include "operate/Passphrase.h"
#include "signing/SshSignature.h"

#include <QCoreApplication>

#include <ostream>

namespace countersign::operate {
namespace {

/// The keychain answers through Qt's event loop, which the other commands do without. D-Bus outlives any one call,
/// so the application is made once and lasts as long as the process.
void ensureEventLoop()
{
    static int argumentCount = 0;
    [[maybe_unused]] static const QCoreApplication* const application =
        QCoreApplication::instance() != nullptr ? nullptr : new QCoreApplication(argumentCount, nullptr);
}

std::optional<signing::SealedKey> findSealedKey()
{
    ensureEventLoop();
    const keychain::Lookup lookup = keychain::loadKeyAndWait();
    if (const auto* failure = std::get_if<keychain::Failure>(&lookup)) {
        throw Error(failure->message);
    }
    const auto* sealed = std::get_if<signing::SealedKey>(&lookup);
    return sealed != nullptr ? std::optional(*sealed) : std::nullopt;
}

} // namespace

std::optional<signing::PublicKey> findOperatorKey()
{
    const auto sealed = findSealedKey();
    return sealed ? std::optional(sealed->publicKey()) : std::nullopt;
}

signing::PublicKey createOperatorKey()
{
    if (const auto existing = findOperatorKey()) {
        throw Error("the keychain already holds the key " + existing->fingerprint() + "; `countersign key` shows it");
    }
    const auto sealed = signing::SealedKey::seal(signing::SigningKey::generate(), readNewPassphrase());
    if (const auto failure = keychain::storeKeyAndWait(sealed)) {
        throw Error(failure->message);
    }
    return sealed.publicKey();
}

signing::Signer keychainSigner()
{
    return [](std::string_view message) {
        const auto sealed = findSealedKey();
        if (!sealed) {
            throw Error("you have no key yet; make one with `countersign key create`, or sign with --ssh-key FILE");
        }
        const auto key = sealed->unseal(readPassphrase("Passphrase of your Countersign key: "));
        if (!key) {
            throw Error("wrong passphrase, so nothing was signed");
        }
        return signing::signMessage(*key, message);
    };
}

void printOperatorKey(const signing::PublicKey& key, std::ostream& out, std::ostream& advice)
{
    out << key.toOpenSsh() << '\n' << std::flush;
    advice << "\nFingerprint: " << key.fingerprint() << "\nTo enrol it, the gate's administrator runs:\n"
           << "  countersign approver add NAME '" << key.toOpenSsh() << "'\n";
}

} // namespace countersign::operate

#include "operate/Keys.h"

#include "keychain/Keychain.h"
#include "operate/Passphrase.h"
#include "operate/Perform.h"
#include "signing/KeyChanges.h"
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

constexpr std::string_view passphrasePrompt = "Passphrase of your Countersign key: ";

signing::SealedKey existingSealedKey()
{
    if (auto sealed = findSealedKey()) {
        return std::move(*sealed);
    }
    throw Error("you have no key yet; make one with `countersign key create`");
}

void requireStored(const std::optional<keychain::Failure>& failure)
{
    if (failure) {
        throw Error(failure->message);
    }
}

/// The successor, once the gate has taken it.
signing::SealedKey enrolSuccessor(control::Client& gate, const signing::SealedKey& current)
{
    const control::GateInfo info = gate.hello();
    const keychain::Lookup earlier = keychain::loadSuccessorAndWait();
    if (const auto* failure = std::get_if<keychain::Failure>(&earlier)) {
        throw Error(failure->message);
    }
    const auto* successor = std::get_if<signing::SealedKey>(&earlier);
    if (successor != nullptr && signing::isInterruptedRotation(current, *successor, info.approvers)) {
        return *successor;
    }
    const std::string passphrase = readPassphrase(passphrasePrompt);
    const auto rotation = signing::makeRotation(current, passphrase, info.key.fingerprint(), os::now());
    if (!rotation) {
        throw Error("wrong passphrase, so nothing was changed");
    }
    requireStored(keychain::storeSuccessorAndWait(rotation->successor));
    perform(gate, rotation->act);
    return rotation->successor;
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
    requireStored(keychain::storeKeyAndWait(sealed));
    return sealed.publicKey();
}

void changePassphrase()
{
    const signing::SealedKey sealed = existingSealedKey();
    const auto key = sealed.unseal(readPassphrase(passphrasePrompt));
    if (!key) {
        throw Error("wrong passphrase, so nothing was changed");
    }
    requireStored(keychain::replaceKeyAndWait(signing::SealedKey::seal(*key, readNewPassphrase())));
}

signing::PublicKey rotateOperatorKey(control::Client& gate)
{
    const signing::SealedKey successor = enrolSuccessor(gate, existingSealedKey());
    requireStored(keychain::replaceKeyAndWait(successor));
    return successor.publicKey();
}

std::string revokeApprover(control::Client& gate, const std::string& name, const std::string& reason,
                           const signing::Signer& signer)
{
    const auto deed = signing::revocationOf(name, gate.hello().approvers);
    return perform(gate, signAct(gate, deed, reason, signer)).message;
}

signing::Signer keychainSigner()
{
    return [](std::string_view message) {
        const auto sealed = findSealedKey();
        if (!sealed) {
            throw Error("you have no key yet; make one with `countersign key create`, or sign with --ssh-key FILE");
        }
        const auto key = sealed->unseal(readPassphrase(passphrasePrompt));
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

#pragma once

#include "control/Client.h"
#include "operate/Error.h"
#include "signing/Decide.h"

#include <iosfwd>

/// The operator's key in the system keychain. Everything here throws Error.
namespace countersign::operate {

/// None if the keychain works but holds no key.
std::optional<signing::PublicKey> findOperatorKey();

/// Asks for a passphrase. Never replaces a key.
signing::PublicKey createOperatorKey();

/// Asks for the old passphrase and the new one.
void changePassphrase();

/// Hands over to a new key, at the gate and in the keychain, or finishes a rotation that was interrupted.
signing::PublicKey rotateOperatorKey(control::Client& gate);

/// Revokes every key of that approver, and returns the gate's word on it.
std::string revokeApprover(control::Client& gate, const std::string& name, const std::string& reason,
                           const signing::Signer& signer);

/// Asks for the passphrase when it has something to sign.
signing::Signer keychainSigner();

/// The public key alone goes to `out`, fit for a pipe, and how to enrol it to `advice`.
void printOperatorKey(const signing::PublicKey& key, std::ostream& out, std::ostream& advice);

} // namespace countersign::operate

#pragma once

#include "operate/Error.h"
#include "signing/Decide.h"

#include <iosfwd>

/// The operator's key in the system keychain. Everything here throws Error.
namespace countersign::operate {

/// None if the keychain works but holds no key.
std::optional<signing::PublicKey> findOperatorKey();

/// Asks for a passphrase. Never replaces a key.
signing::PublicKey createOperatorKey();

/// Asks for the passphrase when it has something to sign.
signing::Signer keychainSigner();

/// The public key alone goes to `out`, fit for a pipe, and how to enrol it to `advice`.
void printOperatorKey(const signing::PublicKey& key, std::ostream& out, std::ostream& advice);

} // namespace countersign::operate

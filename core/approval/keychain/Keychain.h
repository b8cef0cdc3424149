#pragma once

#include "signing/SealedKey.h"

#include <functional>
#include <variant>

class QObject;

/// The operator's sealed key in the system keychain, and nowhere else. Everything here needs a QCoreApplication, and
/// belongs on its thread.
namespace countersign::keychain {

/// The keychain works, and holds no key yet.
struct NoKey {};

struct Failure {
    enum class Cause { NoKeychain, Denied, DamagedEntry, KeyExists };

    Cause cause = Cause::NoKeychain;
    /// What is wrong and what to do about it, in plain text.
    std::string message;
};

using Lookup = std::variant<signing::SealedKey, NoKey, Failure>;

/// Returns at once. `done` is called from the event loop, unless `context` is destroyed first.
void loadKey(QObject* context, std::function<void(Lookup)> done);

/// Likewise. It never replaces a key, and succeeds only once the key has been read back.
void storeKey(const signing::SealedKey& key, QObject* context, std::function<void(std::optional<Failure>)> done);

/// Overwrites the key, for a new passphrase or to end a rotation, and then forgets a successor that it has become.
void replaceKey(const signing::SealedKey& key, QObject* context, std::function<void(std::optional<Failure>)> done);

/// The successor is a rotation's new key. It is kept beside the old one until the gate has taken it, so that an
/// interruption loses neither.
void loadSuccessor(QObject* context, std::function<void(Lookup)> done);
void storeSuccessor(const signing::SealedKey& key, QObject* context, std::function<void(std::optional<Failure>)> done);

/// For programs with no event loop of their own.
Lookup loadKeyAndWait();
std::optional<Failure> storeKeyAndWait(const signing::SealedKey& key);
std::optional<Failure> replaceKeyAndWait(const signing::SealedKey& key);
Lookup loadSuccessorAndWait();
std::optional<Failure> storeSuccessorAndWait(const signing::SealedKey& key);

} // namespace countersign::keychain

#pragma once

#include "signing/PublicKey.h"

namespace countersign::keychain {

/// A fingerprint short enough to type, such as `3f9a 07c1 b2e4`. Any process of the user can replace the keychain's
/// entry, so the console shows this for the key that it made, and `countersign init` enrols only a key that has it.
std::string enrolmentCodeOf(const signing::PublicKey& key);

/// Case, spaces and hyphens do not matter.
bool isEnrolmentCodeOf(const signing::PublicKey& key, std::string_view typed);

} // namespace countersign::keychain

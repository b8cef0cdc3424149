#pragma once

#include "os/Clock.h"
#include "signing/PublicKey.h"

#include <filesystem>
#include <optional>
#include <vector>

namespace countersign::signing {

/// One enrolled key. A person may have several; a key belongs to one person.
struct Approver {
    std::string name;
    PublicKey key;
    std::optional<os::Time> validAfter;
    std::optional<os::Time> validBefore;

    bool isValidAt(os::Time time) const;

    bool operator==(const Approver&) const = default;
};

using Approvers = std::vector<Approver>;

/// Reads OpenSSH's allowed_signers format, leaving out keys that are restricted to other namespaces. Throws Error,
/// naming the line, for anything that cannot be honoured.
Approvers parseAllowedSigners(std::string_view text);

/// The same for a file, which errors name too.
Approvers loadAllowedSigners(const std::filesystem::path& file);

/// `NAME ssh-ed25519 AAAA…`, with no line break. Throws Error for a name that the format cannot hold.
std::string allowedSignersLine(std::string_view name, const PublicKey& key);

} // namespace countersign::signing

#pragma once

#include "signing/Error.h"

#include <array>
#include <string>
#include <string_view>

namespace countersign::signing {

/// An Ed25519 public key.
struct PublicKey {
    std::array<unsigned char, 32> bytes{};

    /// From `ssh-ed25519 AAAA… [comment]`. Throws Error.
    static PublicKey parse(std::string_view line);

    /// `ssh-ed25519 AAAA…`
    std::string toOpenSsh() const;

    /// `SHA256:…`, as `ssh-keygen -l` prints it.
    std::string fingerprint() const;

    bool operator==(const PublicKey&) const = default;
};

} // namespace countersign::signing

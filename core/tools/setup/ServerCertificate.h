#pragma once

#include <filesystem>
#include <optional>
#include <string>

// These go as far as the TLS handshake, and send the server no name or password.
namespace countersign::setup {

/// The last of the certificates that a server presents, which vouches for the others.
struct PresentedAuthority {
    std::string subject;
    /// Its SHA-256 digest, as `openssl x509 -fingerprint -sha256` writes it.
    std::string fingerprint;
    /// In the form that makes libpq trust it.
    std::string pem;
};

/// Throws Error if the server cannot be reached over TLS, or presents nothing that could be pinned.
PresentedAuthority fetchAuthority(const std::string& url);

/// The system's file of authorities, if one of them vouches for the server.
std::optional<std::filesystem::path> systemAuthoritiesFor(const std::string& url);

} // namespace countersign::setup

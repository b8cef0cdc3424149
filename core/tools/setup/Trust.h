#pragma once

#include "setup/ServerCertificate.h"

#include <functional>

namespace countersign::setup {

/// What the operator says about the database's certificate.
struct TrustOptions {
    std::filesystem::path caFile;
    /// Of the authority that the server is expected to present.
    std::string fingerprint;
    /// Asks whether to pin it. Empty if there is nobody to ask.
    std::function<bool(const PresentedAuthority&)> confirm;
};

/// The authorities that the gate is to accept. With neither member, the URL is used as it is.
struct Trust {
    /// To be kept beside the configuration.
    std::optional<std::string> pem;
    /// To be named where it lies, since the system keeps it up to date.
    std::optional<std::filesystem::path> systemFile;
};

/// Does without verification only for a server on this machine, or where the URL forbids TLS.
/// Throws Error rather than trust an authority that neither the operator nor the system vouches for.
Trust establishTrust(const std::string& url, const TrustOptions& options);

} // namespace countersign::setup

#pragma once

#include "config/Config.h"

namespace countersign::server {

/// A self-signed certificate for this machine's loopback names, for clients that insist on TLS. It is made in the
/// state folder, and made again only if it is missing, damaged or about to expire.
config::Tls keepLoopbackCertificate(const std::filesystem::path& stateDir);

} // namespace countersign::server

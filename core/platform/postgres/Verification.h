#pragma once

#include <filesystem>
#include <string>
#include <string_view>

// What a URL's text says about checking the server's certificate. All throw ConnectionError for a malformed URL.
namespace countersign::postgres {

/// Its `sslmode` is `verify-ca` or `verify-full`.
bool verifiesServer(std::string_view url);

/// Its `sslmode` is `disable`.
bool forbidsTls(std::string_view url);

/// It leads only to a Unix socket or a loopback address.
bool staysOnThisMachine(std::string_view url);

/// The URL, made to accept only a certificate from these authorities: one for its host, unless it says `verify-ca`.
std::string verifiedBy(std::string_view url, const std::filesystem::path& authorities);

} // namespace countersign::postgres

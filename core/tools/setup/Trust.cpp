#include "setup/Trust.h"

#include "hosting/Address.h"
#include "os/Files.h"
#include "postgres/Url.h"
#include "postgres/Verification.h"
#include "report/Visible.h"
#include "setup/Error.h"

#include <fmt/core.h>

#include <algorithm>
#include <cctype>

namespace countersign::setup {
namespace {

constexpr std::size_t fingerprintDigits = 64;

/// Takes the digest with or without colons, in either case, and also the whole line that `openssl x509` prints.
std::string digitsOf(std::string_view fingerprint)
{
    std::string digits(fingerprint.substr(fingerprint.find('=') + 1));
    std::erase(digits, ':');
    std::ranges::transform(digits, digits.begin(), [](unsigned char byte) { return std::toupper(byte); });
    if (digits.size() != fingerprintDigits || digits.find_first_not_of("0123456789ABCDEF") != std::string::npos) {
        throw Error("--fingerprint takes the 64 hexadecimal digits of a SHA-256 digest, as "
                    "`openssl x509 -noout -fingerprint -sha256 -in FILE` prints them");
    }
    return digits;
}

Trust trustFile(const std::filesystem::path& file)
{
    Trust trust{.pem = os::readTextFile(file)};
    if (trust.pem->find("CERTIFICATE-----") == std::string::npos) {
        throw Error(fmt::format("{} holds no certificate in PEM format", file.string()));
    }
    return trust;
}

Trust trustFingerprint(const std::string& url, const std::string& fingerprint)
{
    const auto expected = digitsOf(fingerprint);
    const auto authority = fetchAuthority(url);
    if (digitsOf(authority.fingerprint) != expected) {
        throw Error(fmt::format("the server presents an authority with another fingerprint than the one given, so it "
                                "was sent no password. It presents {}, of {}",
                                authority.fingerprint, report::visible(authority.subject)));
    }
    return {.pem = authority.pem};
}

Trust trustOperator(const std::string& url, const TrustOptions& options)
{
    const auto authority = fetchAuthority(url);
    if (!options.confirm || !options.confirm(authority)) {
        throw Error(fmt::format("the server's certificate comes from an authority that is not trusted here: {}, with "
                                "the SHA-256 fingerprint {}. Give the authority's file with --ca-file or, once you "
                                "have checked that fingerprint with its owner, pin it with --fingerprint",
                                report::visible(authority.subject), authority.fingerprint));
    }
    return {.pem = authority.pem};
}

bool libpqHasAuthorities()
{
    const char* const home = std::getenv("HOME");
    return std::getenv("PGSSLROOTCERT") != nullptr ||
           (home != nullptr && exists(std::filesystem::path(home) / ".postgresql/root.crt"));
}

} // namespace

Trust establishTrust(const std::string& url, const TrustOptions& options)
{
    const bool isStated = !options.caFile.empty() || !options.fingerprint.empty();
    if (postgres::forbidsTls(url)) {
        if (isStated) {
            throw Error("the URL says sslmode=disable, so there would be no certificate to verify");
        }
        return {};
    }
    if (isStated) {
        return options.caFile.empty() ? trustFingerprint(url, options.fingerprint) : trustFile(options.caFile);
    }

    auto stated = postgres::parseUrl(url);
    const auto& ownFile = stated["sslrootcert"];
    const bool verifies = postgres::verifiesServer(url);
    if (verifies && (!ownFile.empty() || libpqHasAuthorities())) {
        return {};
    }
    // In its other modes, libpq stops verifying without a word once the file is gone.
    if (!ownFile.empty() && ownFile != "system") {
        return trustFile(ownFile);
    }
    // A hosted project that seems to be on this machine is at the far end of a tunnel.
    const bool isLocal = postgres::staysOnThisMachine(url) && hosting::recognize(url).project.empty();
    if (isLocal && !verifies && stated["sslmode"] != "require") {
        return {};
    }
    if (auto file = systemAuthoritiesFor(url)) {
        if (stated["sslmode"] == "verify-ca") {
            throw Error("sslmode=verify-ca does not check the host's name, and the system's authorities give anyone a "
                        "certificate for some name. Use sslmode=verify-full");
        }
        return {.systemFile = std::move(file)};
    }
    return trustOperator(url, options);
}

} // namespace countersign::setup

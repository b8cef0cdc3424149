#include "postgres/Verification.h"

#include "postgres/Url.h"

#include <arpa/inet.h>

namespace countersign::postgres {
namespace {

std::string sslModeOf(std::string_view url)
{
    return parseUrl(url)["sslmode"];
}

bool isLocalHost(const std::string& host)
{
    in_addr address{};
    if (inet_pton(AF_INET, host.c_str(), &address) == 1) {
        return ntohl(address.s_addr) >> IN_CLASSA_NSHIFT == IN_LOOPBACKNET;
    }
    return host.starts_with('/') || host == "localhost" || host == "::1";
}

} // namespace

bool verifiesServer(std::string_view url)
{
    return sslModeOf(url).starts_with("verify-");
}

bool forbidsTls(std::string_view url)
{
    return sslModeOf(url) == "disable";
}

bool staysOnThisMachine(std::string_view url)
{
    auto options = parseUrl(url);
    const auto& address = options["hostaddr"];
    const bool hasSeveral = (options["host"] + address).find(',') != std::string::npos;
    return !hasSeveral && isLocalHost(address.empty() ? locate(url).host : address);
}

std::string verifiedBy(std::string_view url, const std::filesystem::path& authorities)
{
    // libpq would rather encrypt with GSSAPI, and then checks no certificate.
    return withOptions(url, {{"sslmode", verifiesServer(url) ? sslModeOf(url) : "verify-full"},
                             {"sslrootcert", authorities.string()},
                             {"gssencmode", "disable"}});
}

} // namespace countersign::postgres

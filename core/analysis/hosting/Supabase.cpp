#include "hosting/Address.h"
#include "hosting/Pooler.h"
#include "postgres/Backend.h"
#include "postgres/Url.h"

#include <fmt/core.h>

#include <algorithm>
#include <cctype>

namespace countersign::hosting {
namespace {

constexpr std::string_view poolerDomain = ".pooler.supabase.com";
constexpr std::string_view directPrefix = "db.";
constexpr std::string_view directDomain = ".supabase.co";
constexpr std::string_view transactionPort = "6543";
constexpr std::size_t refLength = 20;
/// The smallest projects' pool has 15, and the operator's own tools need a few.
constexpr std::size_t sessionPoolShare = 12;

bool isRef(std::string_view text)
{
    return text.size() == refLength && std::ranges::all_of(text, [](char letter) {
               return (letter >= 'a' && letter <= 'z') || (letter >= '0' && letter <= '9');
           });
}

std::string canonicalHost(std::string host)
{
    std::ranges::transform(host, host.begin(), [](unsigned char byte) { return std::tolower(byte); });
    if (host.ends_with('.')) {
        host.pop_back();
    }
    return host;
}

std::string refInHost(std::string_view host)
{
    if (!host.starts_with(directPrefix)) {
        return {};
    }
    host.remove_prefix(directPrefix.size());
    const auto ref = host.substr(0, refLength);
    return isRef(ref) && host.substr(refLength) == directDomain ? std::string(ref) : std::string();
}

/// The pooler's other way to name a project: `options=reference=REF`.
std::string refInOptions(const postgres::ConnectionOptions& options)
{
    constexpr std::string_view key = "reference=";
    const auto stated = options.find("options");
    const auto start = stated == options.end() ? std::string::npos : stated->second.find(key);
    if (start == std::string::npos) {
        return {};
    }
    const auto rest = stated->second.substr(start + key.size());
    return rest.substr(0, rest.find(' '));
}

bool namesTransactionPort(std::string_view url)
{
    auto options = postgres::parseUrl(url);
    const auto ports = fmt::format(",{},{},", options["port"], postgres::locate(url).port);
    return ports.find(fmt::format(",{},", transactionPort)) != std::string::npos;
}

bool leadsToTransactionPooler(std::string_view url)
{
    try {
        const auto address = recognize(url);
        return (address.maxConnections || !address.project.empty()) && namesTransactionPort(url);
    } catch (const postgres::ConnectionError&) {
        // Prisma's form of that URL has a parameter that libpq does not know.
        return url.find("pgbouncer=true") != std::string_view::npos;
    }
}

} // namespace

Address recognize(std::string_view url)
{
    const auto location = postgres::locate(url);
    const auto host = canonicalHost(location.host);
    if (auto ref = refInHost(host); !ref.empty()) {
        return {.project = std::move(ref), .role = location.user};
    }
    const bool isPoolerHost = host.ends_with(poolerDomain);
    if (auto ref = refInOptions(postgres::parseUrl(url)); isPoolerHost && !ref.empty()) {
        return {std::move(ref), location.user, sessionPoolShare};
    }
    // Through a tunnel, the form of the user name is all that is left to go by.
    if (const auto dot = location.user.rfind('.'); dot != std::string::npos) {
        if (auto ref = location.user.substr(dot + 1); isPoolerHost || isRef(ref)) {
            return {std::move(ref), location.user.substr(0, dot), sessionPoolShare};
        }
    }
    return {.role = location.user, .maxConnections = isPoolerHost ? std::optional(sessionPoolShare) : std::nullopt};
}

std::optional<std::string> explainTransactionPooler(std::string_view url)
{
    if (!leadsToTransactionPooler(url)) {
        return std::nullopt;
    }
    return fmt::format("{}. On Supabase that is the same URL with port 5432 in place of {}, and no `pgbouncer=true`",
                       transactionPoolerFault, transactionPort);
}

} // namespace countersign::hosting

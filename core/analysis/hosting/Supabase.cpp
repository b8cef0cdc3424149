#include "hosting/Identity.h"
#include "hosting/Pooler.h"
#include "postgres/Backend.h"
#include "postgres/Url.h"

#include <fmt/core.h>

#include <algorithm>

namespace countersign::hosting {
namespace {

constexpr std::string_view poolerDomain = ".pooler.supabase.com";
constexpr std::string_view directPrefix = "db.";
constexpr std::string_view directDomain = ".supabase.co";
constexpr std::string_view transactionPort = "6543";
constexpr std::size_t refLength = 20;
/// The smallest projects' pool has 15, and the operator's own tools need a few.
constexpr std::size_t sessionPoolShare = 12;

std::string refInHost(std::string_view host)
{
    if (!host.starts_with(directPrefix)) {
        return {};
    }
    host.remove_prefix(directPrefix.size());
    const auto ref = host.substr(0, refLength);
    return isProjectRef(ref) && host.substr(refLength) == directDomain ? std::string(ref) : std::string();
}

/// The pooler's other way to name a project: `options=reference=REF`.
std::string refInOptions(std::string_view options)
{
    constexpr std::string_view key = "reference=";
    const auto start = options.find(key);
    if (start == std::string_view::npos) {
        return {};
    }
    const auto rest = options.substr(start + key.size());
    return std::string(rest.substr(0, rest.find(' ')));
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

bool isProjectRef(std::string_view text)
{
    return text.size() == refLength && std::ranges::all_of(text, [](char letter) {
               return (letter >= 'a' && letter <= 'z') || (letter >= '0' && letter <= '9');
           });
}

Address recognize(std::string_view host, const std::string& user, std::string_view options)
{
    const auto server = canonicalServer(host);
    if (auto ref = refInHost(server); !ref.empty()) {
        return {.project = std::move(ref), .role = user};
    }
    const bool isPoolerHost = server.ends_with(poolerDomain);
    if (auto ref = refInOptions(options); isPoolerHost && !ref.empty()) {
        return {std::move(ref), user, sessionPoolShare};
    }
    // Through a tunnel, the form of the user name is all that is left to go by.
    if (const auto dot = user.rfind('.'); dot != std::string::npos) {
        if (auto ref = user.substr(dot + 1); isPoolerHost || isProjectRef(ref)) {
            return {std::move(ref), user.substr(0, dot), sessionPoolShare};
        }
    }
    return {.role = user, .maxConnections = isPoolerHost ? std::optional(sessionPoolShare) : std::nullopt};
}

Address recognize(std::string_view url)
{
    const auto location = postgres::locate(url);
    return recognize(location.host, location.user, postgres::parseUrl(url)["options"]);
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

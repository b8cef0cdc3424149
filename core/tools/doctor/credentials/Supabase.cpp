#include "doctor/credentials/Supabase.h"

#include "doctor/credentials/Urls.h"
#include "hosting/Identity.h"

#include <QJsonDocument>
#include <QJsonObject>

#include <algorithm>

namespace countersign::doctor {
namespace {

using AccessKind = SupabaseAccess::Kind;

constexpr std::string_view tokenCharacters = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789_-.";
constexpr std::size_t shortestTokenBody = 16;
constexpr std::string_view localStackPort = ":54321";
/// The groups of tools with which the hosted server changes a database, or hands out what can.
constexpr auto reachingFeatures = std::to_array<std::string_view>({"database", "functions", "branching", "account"});

/// Each word of the line that starts with `prefix`, without it.
std::vector<std::string_view> tokensAfter(std::string_view line, std::string_view prefix)
{
    std::vector<std::string_view> tokens;
    for (auto start = line.find(prefix); start != std::string_view::npos; start = line.find(prefix)) {
        line.remove_prefix(start + prefix.size());
        tokens.push_back(line.substr(0, line.find_first_not_of(tokenCharacters)));
        line.remove_prefix(tokens.back().size());
    }
    return tokens;
}

bool holdsToken(std::string_view line, std::string_view prefix)
{
    return std::ranges::any_of(tokensAfter(line, prefix), [](std::string_view body) {
        return body.size() >= shortestTokenBody && body.find_first_not_of("xX.") != std::string_view::npos &&
               !mentions(inUpperCase(body), "YOUR");
    });
}

/// The `ref` of each JWT for the service role. Its header begins as every JSON object does in base 64.
std::set<std::string> serviceRoleRefs(std::string_view line)
{
    std::set<std::string> refs;
    for (const std::string_view token : tokensAfter(line, "eyJ")) {
        const QByteArray payload = QByteArray::fromStdString(std::string(token)).split('.').value(1);
        const QJsonObject claims =
            QJsonDocument::fromJson(QByteArray::fromBase64(payload, QByteArray::Base64UrlEncoding)).object();
        if (claims.value("role").toString() == "service_role") {
            refs.insert(claims.value("ref").toString().toStdString());
        }
    }
    return refs;
}

/// A secret key does not say whose it is, so what stands around it must.
std::set<std::string> projectsNamedIn(const Contents& contents)
{
    constexpr std::size_t refSize = 20;
    std::set<std::string> projects;
    for (const UrlMention& mention : contents.urls) {
        const auto domain = mention.url.find(".supabase.co");
        if (domain != std::string::npos && domain >= refSize &&
            hosting::isProjectRef(mention.url.substr(domain - refSize, refSize))) {
            projects.insert(mention.url.substr(domain - refSize, refSize));
        } else if (mention.url.starts_with("http://") && mentions(mention.url, localStackPort)) {
            projects.insert("");
        }
    }
    for (const Setting& setting : contents.settings) {
        if (mentions(setting.name, "PROJECT") && hosting::isProjectRef(setting.value)) {
            projects.insert(setting.value);
        }
    }
    return projects;
}

std::optional<AccessKind> kindOfSetting(const Setting& setting)
{
    // Tokens of the usual form are known by that, whatever their name.
    if (!isRealSecret(setting.value) || setting.value.starts_with("sbp_") ||
        mentions(inUpperCase(setting.value), "YOUR")) {
        return std::nullopt;
    }
    if (setting.name == "SUPABASE_ACCESS_TOKEN") {
        return AccessKind::AccessToken;
    }
    if (setting.name == "SUPABASE_DB_PASSWORD") {
        return AccessKind::DatabasePassword;
    }
    return setting.name.ends_with("SUPABASE_JWT_SECRET") ? std::optional(AccessKind::JwtSecret) : std::nullopt;
}

std::optional<SupabaseAccess> hostedMcpServerAt(const UrlMention& mention)
{
    if (!mention.url.starts_with("https://mcp.supabase.com")) {
        return std::nullopt;
    }
    auto parameters = parametersOf(mention.url);
    const std::string& features = parameters["features"];
    if (!features.empty() &&
        std::ranges::none_of(reachingFeatures, [&](auto name) { return mentions(features, name); })) {
        return std::nullopt;
    }
    SupabaseAccess access{.kind = AccessKind::McpServer, .line = mention.line};
    if (const std::string& ref = parameters["project_ref"]; hosting::isProjectRef(ref)) {
        access.projects.insert(ref);
    }
    return access;
}

} // namespace

std::vector<SupabaseAccess> supabaseAccessIn(std::string_view text, const Contents& contents)
{
    const std::set<std::string> named = projectsNamedIn(contents);
    std::vector<SupabaseAccess> found;
    std::size_t number = 0;
    for (const std::string_view line : splitLines(text)) {
        ++number;
        if (holdsToken(line, "sbp_")) {
            found.push_back({AccessKind::AccessToken, {}, number});
        }
        if (holdsToken(line, "sb_secret_")) {
            found.push_back({AccessKind::ServiceKey, named, number});
        }
        if (auto refs = serviceRoleRefs(line); !refs.empty()) {
            found.push_back({AccessKind::ServiceKey, std::move(refs), number});
        }
    }
    for (const Setting& setting : contents.settings) {
        if (const auto kind = kindOfSetting(setting)) {
            found.push_back({*kind, kind == AccessKind::AccessToken ? std::set<std::string>() : named, setting.line});
        }
    }
    for (const UrlMention& mention : contents.urls) {
        if (auto access = hostedMcpServerAt(mention)) {
            found.push_back(std::move(*access));
        }
    }
    return found;
}

} // namespace countersign::doctor

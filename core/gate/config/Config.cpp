#include "config/Config.h"

#include "config/ConnectionShares.h"
#include "config/DigestMail.h"
#include "config/Endpoint.h"
#include "config/Section.h"
#include "config/StandingRules.h"
#include "config/Webhook.h"
#include "hosting/Address.h"
#include "model/Names.h"
#include "os/Files.h"
#include "postgres/Backend.h"
#include "postgres/Url.h"
#include "postgres/Verification.h"
#include "wire/Verifier.h"

#include <fmt/format.h>
#include <sys/un.h>

#include <algorithm>

namespace countersign::config {

namespace {

constexpr std::size_t longestSocketPath = sizeof(sockaddr_un::sun_path) - 1;
/// PostgreSQL's own limit on the name of a database or a user.
constexpr std::size_t longestName = 63;
constexpr std::size_t mostApprovals = 100;
constexpr std::size_t mostTargetConnections = 1'000'000;

bool isPlainName(std::string_view name)
{
    return !name.empty() && name.size() <= longestName && std::ranges::all_of(name, [](unsigned char c) {
        return std::isalnum(c) != 0 || c == '_' || c == '-' || c == '.' || c >= 0x80;
    });
}

bool isQualifiedName(std::string_view name)
{
    return name.find('.') != std::string_view::npos && !name.ends_with(')');
}

std::map<std::string, Section> namedSections(const Section& top, std::string_view key)
{
    auto sections = top.sections(key);
    for (const auto& [name, section] : sections) {
        if (!isPlainName(name)) {
            top.section(key)->fail(
                name,
                fmt::format("needs a name of 1 to {} letters, digits, dots, hyphens or underscores", longestName));
        }
    }
    return sections;
}

bool isConnectionUrl(const std::string& url)
{
    try {
        postgres::locate(url);
        return !postgres::parseUrl(url).empty() && url.find('\n') == std::string::npos;
    } catch (const postgres::ConnectionError&) {
        return false;
    }
}

std::string readUrl(const Section& target)
{
    auto url = target.secretUrl();
    const auto* key = target.text("url") ? "url" : "url_file";
    if (const auto explanation = hosting::explainTransactionPooler(url)) {
        target.fail(key, *explanation);
    }
    if (!isConnectionUrl(url)) {
        target.fail(key,
                    "does not hold a PostgreSQL URL such as postgresql://USER:PASSWORD@HOST/DATABASE, with special "
                    "characters percent-encoded and only libpq's parameters");
    }
    const auto authorities = target.certificates("ca_file");
    if (authorities && postgres::forbidsTls(url)) {
        target.fail("ca_file", "has no use while the URL says sslmode=disable");
    }
    return authorities ? postgres::verifiedBy(url, *authorities) : url;
}

std::optional<std::size_t> readMaxConnections(const Section& target, const std::string& url)
{
    const auto stated = target.count("max_connections", mostTargetConnections);
    if (stated && *stated <= shares::reserved) {
        target.fail("max_connections",
                    fmt::format("must be more than the {} that the gate keeps for its own work", shares::reserved));
    }
    return stated ? stated : hosting::recognize(url).maxConnections;
}

model::Mode readMode(const Section& target)
{
    const auto name = target.text("mode");
    const auto mode = name ? model::fromName<model::Mode>(*name) : model::Mode::Strict;
    if (!mode) {
        target.fail("mode", R"(must be "read-only", "strict" or "write")");
    }
    return *mode;
}

std::vector<std::string> readSecretNames(const Section& target, std::string_view key)
{
    auto names = target.texts(key).value_or(std::vector<std::string>());
    for (const std::string& name : names) {
        const auto dots = std::ranges::count(name, '.');
        if (dots < 1 || dots > 2 || ('.' + name + '.').find("..") != std::string::npos ||
            name.find_first_of("*\"") != std::string::npos) {
            target.fail(key, R"(must name each relation or column with its schema, and with no quotes or wildcards, )"
                             R"(as "billing.cards" or "public.users.api_key")");
        }
    }
    return names;
}

Target readTarget(const std::string& name, const Section& section)
{
    section.allowOnly({"url", "url_file", "ca_file", "max_connections", "environment", "mode", "access_rules",
                       "approvals", "trusted_functions", "sensitive", "not_sensitive", "reads", "twin", "postgres_bin",
                       "migration_bookkeeping"});
    Target target;
    target.name = name;
    target.url = readUrl(section);
    target.maxConnections = readMaxConnections(section, target.url);
    target.environment = section.text("environment").value_or("unspecified");
    target.mode = readMode(section);
    target.accessRules = section.path("access_rules");
    target.approvals = static_cast<unsigned>(section.count("approvals", mostApprovals).value_or(target.approvals));
    target.trustedFunctions = section.texts("trusted_functions").value_or(target.trustedFunctions);
    if (!std::ranges::all_of(target.trustedFunctions, isQualifiedName)) {
        section.fail("trusted_functions", R"(must name each function with its schema and no brackets, as "auth.uid")");
    }
    target.sensitive = readSecretNames(section, "sensitive");
    target.notSensitive = readSecretNames(section, "not_sensitive");
    const std::string reads = section.text("reads").value_or("counted");
    if (reads != "counted" && reads != "full") {
        section.fail("reads", R"(must be "counted" or "full")");
    }
    target.recordsReadsInFull = reads == "full";
    target.hasTwin = section.flag("twin").value_or(target.hasTwin);
    target.postgresBin = section.path("postgres_bin");
    target.passesBookkeeping = section.flag("migration_bookkeeping").value_or(target.passesBookkeeping);
    return target;
}

Agent readAgent(const std::string& name, const Section& section, const std::map<std::string, Target>& known)
{
    section.allowOnly({"verifier", "targets"});
    const auto verifier = section.text("verifier");
    if (!verifier || !wire::Verifier::parse(*verifier)) {
        section.fail("verifier", "must be a SCRAM-SHA-256 verifier in PostgreSQL's format, as `countersign agent` "
                                 "writes it, and not the password itself");
    }
    const auto targets = section.texts("targets");
    if (!targets) {
        section.fail("targets", "is required: it lists the targets that this agent may reach");
    }
    for (const auto& target : *targets) {
        if (!known.contains(target)) {
            section.fail("targets", isPlainName(target)
                                        ? fmt::format("names `{0}`, but there is no [targets.{0}]", target)
                                        : "must hold only the names of targets");
        }
    }
    return {name, *verifier, *targets};
}

Limits readLimits(const Section& section)
{
    // A message's length is a signed 32-bit number, of which PostgreSQL accepts half.
    constexpr std::size_t largestMessage = 1UL << 30U;
    constexpr std::size_t largestPipeline = 1UL << 40U;
    constexpr std::size_t most = 1'000'000'000;

    section.allowOnly({"message_bytes", "pipeline_bytes", "pipeline_messages", "connections", "login_time",
                       "login_attempts", "pending_requests"});
    Limits limits;
    limits.messageBytes = section.count("message_bytes", largestMessage).value_or(limits.messageBytes);
    limits.pipelineBytes = section.count("pipeline_bytes", largestPipeline).value_or(limits.pipelineBytes);
    limits.pipelineMessages = section.count("pipeline_messages", most).value_or(limits.pipelineMessages);
    limits.connections = section.count("connections", most).value_or(limits.connections);
    limits.loginTime = section.duration("login_time").value_or(limits.loginTime);
    limits.loginAttempts = section.count("login_attempts", most).value_or(limits.loginAttempts);
    limits.pendingRequests = section.count("pending_requests", most).value_or(limits.pendingRequests);
    return limits;
}

std::filesystem::path readControlSocket(const Section& top)
{
    auto socket = top.path("control_socket").value_or("/run/countersign/control.sock");
    if (socket.native().size() > longestSocketPath) {
        top.fail("control_socket", fmt::format("comes to {} bytes as a full path, and a socket's path can have {}",
                                               socket.native().size(), longestSocketPath));
    }
    return socket;
}

std::optional<Tls> readTls(const Section& top)
{
    const auto certificate = top.path("tls_cert");
    const auto key = top.path("tls_key");
    if (certificate && key) {
        return Tls{*certificate, *key};
    }
    if (certificate || key) {
        top.fail(key ? "tls_key" : "tls_cert", fmt::format("needs `{}` as well", key ? "tls_cert" : "tls_key"));
    }
    return std::nullopt;
}

Endpoint readListen(const Section& top, bool hasTls)
{
    const auto text = top.text("listen");
    const auto endpoint = text ? parseEndpoint(*text) : Endpoint();
    if (!endpoint) {
        top.fail("listen", R"(must be a numeric address and a port, such as "127.0.0.1:6544" or "[::1]:6544")");
    }
    if (!hasTls && !isLoopback(*endpoint)) {
        top.fail("listen", "is not a loopback address, so it needs `tls_cert` and `tls_key`");
    }
    return *endpoint;
}

Config readConfig(const Section& top, const std::filesystem::path& folder)
{
    top.allowOnly({"state_dir", "control_socket", "listen", "tls_cert", "tls_key", "approvers", "hold_timeout",
                   "request_lifetime", "receipt_lifetime", "blocking_timeout", "lock_timeout", "busy_poll", "limits",
                   "targets", "agents", "standing_rules", "digest", "webhook"});
    Config config;
    config.stateDir = top.path("state_dir").value_or("/var/lib/countersign");
    config.controlSocket = readControlSocket(top);
    config.tls = readTls(top);
    config.listen = readListen(top, config.tls.has_value());
    config.approvers = top.path("approvers").value_or(folder / "allowed_signers");
    config.holdTimeout = top.duration("hold_timeout").value_or(config.holdTimeout);
    config.requestLifetime = top.duration("request_lifetime").value_or(config.requestLifetime);
    config.receiptLifetime = top.duration("receipt_lifetime").value_or(config.receiptLifetime);
    config.blockingTimeout = top.duration("blocking_timeout").value_or(config.blockingTimeout);
    config.lockTimeout = top.duration("lock_timeout").value_or(config.lockTimeout);
    config.busyPolls = top.flag("busy_poll").value_or(config.busyPolls);
    if (const auto limits = top.section("limits")) {
        config.limits = readLimits(*limits);
    }
    for (const auto& [name, section] : namedSections(top, "targets")) {
        config.targets.emplace(name, readTarget(name, section));
    }
    for (const auto& [name, section] : namedSections(top, "agents")) {
        config.agents.emplace(name, readAgent(name, section, config.targets));
    }
    for (const auto& [name, section] : namedSections(top, "standing_rules")) {
        if (name == bookkeepingRuleName) {
            top.section("standing_rules")->fail(name, "has the name of a target's switch; give the rule another");
        }
        config.standingRules.push_back(readStandingRule(name, section, config));
    }
    if (const auto digest = top.section("digest")) {
        config.digest = readDigestMail(*digest);
    }
    if (const auto webhook = top.section("webhook")) {
        config.webhook = readWebhook(*webhook);
    }
    return config;
}

} // namespace

Config load(const std::filesystem::path& file)
{
    const auto path = std::filesystem::absolute(file).lexically_normal();
    std::string text;
    try {
        text = os::readTextFile(path);
    } catch (const std::system_error& error) {
        throw ConfigError(fmt::format("{} cannot be read: {}", path.string(), error.code().message()));
    }
    const auto table = parseToml(text, path);
    // Taken for a configuration, a file that a failed save left empty would shut every agent out at a reload.
    if (table.empty()) {
        throw ConfigError(fmt::format("{} holds no settings", path.string()));
    }
    return readConfig(Section(table, path), path.parent_path());
}

} // namespace countersign::config

#include "server/Settings.h"

#include "hosting/Address.h"
#include "model/Names.h"
#include "os/Files.h"
#include "postgres/Url.h"
#include "sql/Quoting.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>

namespace countersign::server {
namespace {

/// Any other option of a URL may be or hold a secret.
constexpr auto shownUrlOptions = std::to_array<std::string_view>(
    {"host", "hostaddr", "port", "service", "passfile", "sslmode", "sslrootcert", "sslcert", "target_session_attrs"});

class SettingList {
public:
    explicit SettingList(const signing::GateKey& key)
        : m_key(key)
    {
    }

    void add(const std::string& name, const std::string& value)
    {
        if (!value.empty()) {
            m_settings.push_back({name, value});
        }
    }

    void addNumber(const std::string& name, std::size_t number) { add(name, std::to_string(number)); }

    void addPath(const std::string& name, const std::optional<std::filesystem::path>& path)
    {
        add(name, path.value_or("").string());
    }

    void addList(const std::string& name, const std::vector<std::string>& values)
    {
        add(name, fmt::to_string(fmt::join(values, ", ")));
    }

    void addDuration(const std::string& name, std::chrono::milliseconds duration)
    {
        constexpr auto units = std::to_array<std::pair<std::int64_t, std::string_view>>(
            {{3'600'000, "h"}, {60'000, "m"}, {1000, "s"}, {1, "ms"}});
        const auto& [length, unit] =
            *std::ranges::find_if(units, [&](const auto& each) { return duration.count() % each.first == 0; });
        add(name, fmt::format("{}{}", duration.count() / length, unit));
    }

    void addDigest(const std::string& name, const std::string& secret)
    {
        // With the name in it, it matches neither another setting's digest nor that of a password in a statement.
        add(name, "digest:" + m_key.keyedDigest(name + '\0' + secret));
    }

    std::vector<ledger::Setting> take() { return std::move(m_settings); }

private:
    const signing::GateKey& m_key;
    std::vector<ledger::Setting> m_settings;
};

void listConnection(SettingList& list, const std::string& prefix, const std::string& url)
{
    const auto location = postgres::locate(url);
    const auto port = std::to_string(location.port);
    list.add(prefix + "host", location.host);
    list.add(prefix + "port", port);
    list.add(prefix + "database", location.database);
    const auto address = hosting::recognize(url);
    list.add(prefix + "role", address.role);
    list.add(prefix + "project", address.project);
    for (const auto& [option, value] : postgres::parseUrl(url)) {
        if (option == "dbname" || option == "user" || (option == "host" && value == location.host) ||
            (option == "port" && value == port)) {
            continue;
        }
        const auto name = fmt::format("{}url.{}", prefix, option);
        if (std::ranges::count(shownUrlOptions, option) > 0) {
            list.add(name, value);
        } else {
            list.addDigest(name, value);
        }
    }
}

void listTarget(SettingList& list, const config::Target& target)
{
    const auto prefix = fmt::format("targets.{}.", target.name);
    listConnection(list, prefix, target.url);
    if (target.maxConnections) {
        list.addNumber(prefix + "max_connections", *target.maxConnections);
    }
    list.add(prefix + "environment", target.environment);
    list.add(prefix + "reads", target.recordsReadsInFull ? "full" : "counted");
    list.addPath(prefix + "access_rules", target.accessRules);
    list.addList(prefix + "trusted_functions", target.trustedFunctions);
    list.addList(prefix + "sensitive", target.sensitive);
    list.addList(prefix + "not_sensitive", target.notSensitive);
    list.add(prefix + "twin", target.hasTwin ? "true" : "false");
    list.addPath(prefix + "postgres_bin", target.postgresBin);
    list.add(prefix + "migration_bookkeeping", target.passesBookkeeping ? "true" : "");
}

void listStandingRule(SettingList& list, const config::StandingRule& rule)
{
    const auto prefix = fmt::format("standing_rules.{}.", rule.name);
    std::set<std::string> relations;
    std::set<std::string> actions;
    for (const auto& permission : rule.permissions) {
        relations.insert(sql::quoteQualified(permission.schema, permission.relation));
        actions.emplace(model::nameOf(permission.action));
    }
    list.addList(prefix + "agents", rule.agents);
    list.addList(prefix + "targets", rule.targets);
    list.addList(prefix + "relations", std::vector(relations.begin(), relations.end()));
    list.addList(prefix + "actions", std::vector(actions.begin(), actions.end()));
    list.add(prefix + "max_rows", std::to_string(rule.maxRows));
}

void listLimits(SettingList& list, const config::Config& config)
{
    list.addDuration("hold_timeout", config.holdTimeout);
    list.addDuration("request_lifetime", config.requestLifetime);
    list.addDuration("receipt_lifetime", config.receiptLifetime);
    list.addDuration("blocking_timeout", config.blockingTimeout);
    list.addDuration("lock_timeout", config.lockTimeout);
    const auto& limits = config.limits;
    list.addNumber("limits.message_bytes", limits.messageBytes);
    list.addNumber("limits.pipeline_bytes", limits.pipelineBytes);
    list.addNumber("limits.pipeline_messages", limits.pipelineMessages);
    list.addNumber("limits.connections", limits.connections);
    list.addDuration("limits.login_time", limits.loginTime);
    list.addNumber("limits.login_attempts", limits.loginAttempts);
    list.addNumber("limits.pending_requests", limits.pendingRequests);
}

void listEntrances(SettingList& list, const config::Config& config)
{
    const auto& [address, port] = config.listen;
    const bool isIpv6 = address.find(':') != std::string::npos;
    list.add("listen", fmt::format("{}:{}", isIpv6 ? '[' + address + ']' : address, port));
    list.addPath("state_dir", config.stateDir);
    list.addPath("control_socket", config.controlSocket);
    list.addPath("approvers", config.approvers);
    if (const auto& tls = config.tls) {
        list.addPath("tls_cert", tls->certificate);
        list.addDigest("tls_cert.contents", os::readFile(tls->certificate));
        list.addPath("tls_key", tls->key);
    }
}

void listNotifications(SettingList& list, const config::Config& config)
{
    if (const auto& mail = config.digest) {
        list.add("digest.smtp", mail->smtp);
        list.add("digest.from", mail->from);
        list.addList("digest.to", mail->to);
        list.add("digest.at", fmt::format("{:02}:{:02}", mail->at.count() / 60, mail->at.count() % 60));
        list.addPath("digest.ca_file", mail->caFile);
        if (const auto& login = mail->login) {
            // Some providers take a token as the user.
            list.addDigest("digest.user", login->user);
            list.addDigest("digest.password", login->password);
        }
    }
    if (const auto& webhook = config.webhook) {
        list.addDigest("webhook.url", webhook->url);
        list.addPath("webhook.ca_file", webhook->caFile);
    }
}

} // namespace

std::vector<ledger::Setting> settingsOf(const config::Config& config, const signing::GateKey& key)
{
    SettingList list(key);
    for (const auto& [name, target] : config.targets) {
        listTarget(list, target);
    }
    for (const auto& [name, agent] : config.agents) {
        list.addDigest(fmt::format("agents.{}.verifier", name), agent.verifier);
    }
    for (const auto& rule : config.standingRules) {
        listStandingRule(list, rule);
    }
    listEntrances(list, config);
    listLimits(list, config);
    listNotifications(list, config);
    return list.take();
}

} // namespace countersign::server

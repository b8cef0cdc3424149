#pragma once

#include "config/StandingRule.h"
#include "model/StatementClass.h"

#include <chrono>
#include <filesystem>
#include <map>
#include <optional>
#include <string>
#include <vector>

namespace countersign::config {

struct Target {
    std::string name;
    /// From `url`, or read from `url_file`.
    std::string url;
    std::string environment;
    model::Mode mode = model::Mode::Strict;
    std::optional<std::filesystem::path> accessRules;
    unsigned approvals = 1;
    std::vector<std::string> trustedFunctions;
    /// `reads = "full"`. Otherwise they are counted by their shape.
    bool recordsReadsInFull = false;
    bool hasTwin = true;
    /// The folder of the programs that its twin runs.
    std::optional<std::filesystem::path> postgresBin;
    /// `migration_bookkeeping`
    bool passesBookkeeping = false;
    /// Relations and columns beyond the defaults, and the defaults that are lifted.
    std::vector<std::string> sensitive;
    std::vector<std::string> notSensitive;
    /// The most that the gate holds at once, its own included.
    std::optional<std::size_t> maxConnections;

    bool operator==(const Target&) const = default;
};

struct Agent {
    std::string name;
    std::string verifier;
    std::vector<std::string> targets;

    bool operator==(const Agent&) const = default;
};

struct Endpoint {
    /// A numeric address, without brackets.
    std::string address = "127.0.0.1";
    std::uint16_t port = 6544;

    bool operator==(const Endpoint&) const = default;
};

struct Tls {
    std::filesystem::path certificate;
    std::filesystem::path key;

    bool operator==(const Tls&) const = default;
};

/// The table `[limits]`, whose keys are these names in snake case.
struct Limits {
    std::size_t messageBytes = 64UL << 20U;
    std::size_t pipelineBytes = 256UL << 20U;
    std::size_t pipelineMessages = 1'000'000;
    std::size_t connections = 200;
    std::chrono::milliseconds loginTime = std::chrono::seconds(30);
    /// Failed logins in a minute, for one user name from one address.
    std::size_t loginAttempts = 10;
    /// For each agent.
    std::size_t pendingRequests = 100;

    bool operator==(const Limits&) const = default;
};

struct MailLogin {
    std::string user;
    std::string password;

    bool operator==(const MailLogin&) const = default;
};

/// The table `[digest]`.
struct DigestMail {
    /// `smtp://` for STARTTLS, or `smtps://`. It holds no credentials.
    std::string smtp;
    std::string from;
    std::vector<std::string> to;
    /// After midnight, UTC.
    std::chrono::minutes at{};
    std::optional<MailLogin> login;
    /// Absent for the system's authorities.
    std::optional<std::filesystem::path> caFile;

    bool operator==(const DigestMail&) const = default;
};

/// The table `[webhook]`.
struct Webhook {
    /// From `url`, or read from `url_file`. Whoever knows it can post, so it is never logged or recorded.
    std::string url;
    /// Absent for the system's authorities.
    std::optional<std::filesystem::path> caFile;

    bool operator==(const Webhook&) const = default;
};

/// Every path is absolute.
struct Config {
    std::filesystem::path stateDir;
    std::filesystem::path controlSocket;
    Endpoint listen;
    std::optional<Tls> tls;
    std::filesystem::path approvers;
    std::chrono::milliseconds holdTimeout = std::chrono::minutes(15);
    std::chrono::milliseconds requestLifetime = std::chrono::hours(24);
    std::chrono::milliseconds receiptLifetime = std::chrono::hours(1);
    /// How long a held transaction may keep another connection waiting.
    std::chrono::milliseconds blockingTimeout = std::chrono::seconds(1);
    /// How long an approved statement waits for a lock.
    std::chrono::milliseconds lockTimeout = std::chrono::seconds(10);
    /// Under a stream of queries, it spends an idle core to answer sooner.
    bool busyPolls = true;
    Limits limits;
    std::map<std::string, Target> targets;
    std::map<std::string, Agent> agents;
    std::vector<StandingRule> standingRules;
    std::optional<DigestMail> digest;
    std::optional<Webhook> webhook;
};

/// The message names the file, the line and the cause.
class ConfigError : public std::runtime_error {
public:
    using std::runtime_error::runtime_error;
};

Config load(const std::filesystem::path& file);

} // namespace countersign::config

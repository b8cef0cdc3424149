#pragma once

#include "model/Gap.h"
#include "model/RequestRecord.h"

#include <variant>

namespace countersign::ledger {

struct GateStarted {
    /// The fingerprint of the gate's key.
    std::string gate;
    std::string version;

    bool operator==(const GateStarted&) const = default;
};

struct GateStopped {
    bool operator==(const GateStopped&) const = default;
};

struct EnrolledApprover {
    std::string name;
    /// In OpenSSH's one-line form.
    std::string publicKey;

    bool operator==(const EnrolledApprover&) const = default;
};

struct ConfiguredTarget {
    std::string name;
    model::Mode mode = model::Mode::Strict;
    unsigned approvals = 1;
    std::vector<std::string> agents;

    bool operator==(const ConfiguredTarget&) const = default;
};

struct Setting {
    /// Such as `hold_timeout` or `targets.app.host`.
    std::string name;
    /// Of a credential, only a keyed digest.
    std::string value;

    bool operator==(const Setting&) const = default;
};

struct SettingChange {
    std::string name;
    /// Either is empty where it is not set.
    std::string before;
    std::string after;

    bool operator==(const SettingChange&) const = default;
};

/// Who may do what, from here on. It holds no credentials.
struct ConfigurationLoaded {
    std::vector<EnrolledApprover> approvers;
    std::vector<ConfiguredTarget> targets;
    /// All the rest of the configuration. Empty in the entries of earlier versions.
    std::vector<Setting> settings;
    /// Since the last such entry. Absent where there is none to compare with.
    std::optional<std::vector<SettingChange>> changes;

    bool operator==(const ConfigurationLoaded&) const = default;
};

struct RequestOpened {
    model::RequestId request;
    model::StatementClass statementClass = model::StatementClass::Opaque;
    os::Time created;
    os::Time expires;
    std::string agent;
    std::string target;
    std::string environment;
    std::string excerpt;
    bool isUnattended = false;

    bool operator==(const RequestOpened&) const = default;
};

struct RequestReviewed {
    model::RequestId request;
    model::Verdict verdict = model::Verdict::Unknown;
    /// The request's exact bytes.
    std::string document;

    bool operator==(const RequestReviewed&) const = default;
};

struct DecisionAccepted {
    model::RequestId request;
    model::AcceptedReceipt accepted;
    /// Where the request stands with it: still pending while it needs further approvers.
    model::RequestState state = model::RequestState::Pending;

    bool operator==(const DecisionAccepted&) const = default;
};

struct DecisionRefused {
    /// Empty where the attempt names no request.
    model::RequestId request;
    /// Only the start of a long attempt is stored.
    model::Receipt attempt;
    /// As signing::nameOf gives it.
    std::string cause;
    std::string reason;

    bool operator==(const DecisionRefused&) const = default;
};

struct RunStarted {
    model::RequestId request;

    bool operator==(const RunStarted&) const = default;
};

struct RequestClosed {
    model::RequestId request;
    model::Outcome outcome;

    bool operator==(const RequestClosed&) const = default;
};

struct WritePassed {
    model::Agent agent;
    std::string target;
    std::vector<model::Statement> statements;
    /// The standing rules that passed it. Empty where the mode did.
    std::vector<std::string> rules = {};

    bool operator==(const WritePassed&) const = default;
};

/// Only for a target that asks for its reads in full.
struct ReadPassed {
    model::Agent agent;
    std::string target;
    std::vector<model::Statement> statements;

    bool operator==(const ReadPassed&) const = default;
};

struct ReadShape {
    /// The statement without its constants and comments. Empty for the reads that were counted without a shape.
    std::string sql;
    std::int64_t count = 0;

    bool operator==(const ReadShape&) const = default;
};

/// One agent's reads of one target, from `since` to the entry's own time.
struct ReadsCounted {
    std::string agent;
    std::string target;
    os::Time since;
    /// The most frequent first.
    std::vector<ReadShape> shapes;

    bool operator==(const ReadsCounted&) const = default;
};

struct StatementRefused {
    model::Agent agent;
    std::string target;
    std::vector<model::Statement> statements;
    /// What the agent was told. Empty in the entries of earlier versions.
    std::string reason;

    bool operator==(const StatementRefused&) const = default;
};

/// The attempts of a name that was locked out, from `since` to the entry's own time.
struct Lockout {
    os::Time since;
    std::int64_t attempts = 0;

    bool operator==(const Lockout&) const = default;
};

struct LoginFailed {
    /// Only the start of a long name is stored.
    std::string user;
    std::string address;
    std::string reason;
    /// Absent for a single attempt.
    std::optional<Lockout> lockout;

    bool operator==(const LoginFailed&) const = default;
};

struct ActAccepted {
    /// The act's own.
    std::string nonce;
    model::AcceptedReceipt accepted;

    bool operator==(const ActAccepted&) const = default;
};

struct ActRefused {
    /// Only the start of a long attempt is stored.
    model::Receipt attempt;
    /// As signing::nameOf gives it.
    std::string cause;
    std::string reason;

    bool operator==(const ActRefused&) const = default;
};

/// A target's rules from here on, whether an act or an editor changed them.
struct RulesChanged {
    std::string target;
    std::string sha256;
    /// The whole file.
    std::string text;

    bool operator==(const RulesChanged&) const = default;
};

/// A target's schema changed around the gate.
struct SchemaDrifted {
    std::string target;
    /// Unified-diff text.
    std::string diff;
    model::Access access;

    bool operator==(const SchemaDrifted&) const = default;
};

/// Also recorded each time that an open gap is seen again, so that its last entry holds all of it.
struct GapOpened {
    model::Gap gap;

    bool operator==(const GapOpened&) const = default;
};

struct GapClosed {
    std::string id;
    model::GapClosure why = model::GapClosure::Dismissed;
    /// Empty where no signed act closed it.
    std::string approver;
    std::string reason;

    bool operator==(const GapClosed&) const = default;
};

struct DigestSent {
    /// When it was due, which names its day.
    os::Time due;
    /// The period that it covered.
    os::Time since;
    os::Time until;
    std::vector<std::string> recipients;

    bool operator==(const DigestSent&) const = default;
};

using Event =
    std::variant<GateStarted, GateStopped, ConfigurationLoaded, RequestOpened, RequestReviewed, DecisionAccepted,
                 DecisionRefused, RunStarted, RequestClosed, WritePassed, StatementRefused, LoginFailed, ActAccepted,
                 ActRefused, RulesChanged, SchemaDrifted, GapOpened, GapClosed, DigestSent, ReadPassed, ReadsCounted>;

/// An event at its place in the ledger.
struct Entry {
    /// Counts from 1, without gaps.
    std::int64_t sequence = 0;
    os::Time time;
    Event event;
};

} // namespace countersign::ledger

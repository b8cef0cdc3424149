#pragma once

#include "model/Evidence.h"
#include "model/StatementClass.h"
#include "os/Clock.h"

#include <map>

namespace countersign::model {

using RequestId = std::string;

struct Agent {
    std::string name;
    /// The client's own word for itself.
    std::string application;

    bool operator==(const Agent&) const = default;
};

struct Target {
    std::string name;
    std::string environment;
    std::string host;
    std::uint16_t port = 0;
    std::string database;
    std::string role;
    std::vector<std::string> searchPath;
    /// A hosting platform's name for the database, where the host does not tell. Otherwise empty.
    std::string project;

    bool operator==(const Target&) const = default;
};

struct Statement {
    std::string sql;
    std::vector<Value> parameters;
    /// Schema-qualified.
    std::vector<std::string> objects;
    StatementClass statementClass = StatementClass::Opaque;
    /// Why it has that class, the strictest reason first.
    std::vector<std::string> reasons;
    /// The statement behind an EXECUTE or FETCH.
    std::string resolvedSql;
    /// In a tool's run: it only keeps the tool's history tables, and its bound values may differ when it runs.
    bool isBookkeeping = false;

    bool operator==(const Statement&) const = default;
};

/// A statement that the client's open transaction has already run.
struct EarlierStatement {
    std::string sql;
    std::vector<Value> parameters;
    StatementClass statementClass = StatementClass::Write;
    /// The server's command tag, such as `INSERT 0 3`.
    std::string result;

    bool operator==(const EarlierStatement&) const = default;
};

struct OpenTransaction {
    /// Its first writes, in order. Reads are left out.
    std::vector<EarlierStatement> statements;
    /// How many more writes followed those.
    std::size_t omitted = 0;

    bool operator==(const OpenTransaction&) const = default;
};

/// What the agent says of its own request. None of it is verified.
struct Claims {
    std::string reason;
    /// Rules for its new relations, in the format of the rules file.
    std::string rules;

    bool operator==(const Claims&) const = default;
};

/// Marks a request that holds all that a migration tool sent to a clone of the twin.
struct ToolRun {
    /// The agent's own word for what it runs.
    std::string command;
    /// Schema-qualified.
    std::vector<std::string> historyTables;

    bool operator==(const ToolRun&) const = default;
};

struct Request {
    RequestId id;
    /// The fingerprint of the gate's key.
    std::string gate;
    os::Time created;
    os::Time expires;
    Agent agent;
    Target target;
    /// The settings that decide what the text means, and those that the client changed.
    std::map<std::string, std::string> settings;
    StatementClass statementClass = StatementClass::Opaque;
    std::vector<Statement> statements;
    Claims claims;
    /// The request that this one reviews again, or empty.
    RequestId supersedes;
    /// Present for a request made inside a transaction.
    std::optional<OpenTransaction> transaction;
    /// It cannot run in a transaction, so it is neither capped nor reversible.
    bool runsAlone = false;
    /// Approving it runs it, with no client waiting.
    bool isUnattended = false;
    std::optional<ToolRun> toolRun;
    /// Of the target's catalog when the statements were classified.
    std::string schemaFingerprint;
    /// A digest of which relations the statements' names meant then.
    std::string objectsFingerprint;
    /// Encoded as the top-level members `impact` and `access`.
    Evidence evidence;

    bool operator==(const Request&) const = default;
};

} // namespace countersign::model

#pragma once

#include "classify/Classification.h"
#include "session/GateCall.h"
#include "sql/Parser.h"
#include "wire/Backend.h"

namespace countersign::catalog {
class Snapshot;
}

namespace countersign::session {

struct KnownRead;

using ClassificationPointer = std::shared_ptr<const classify::Classification>;

/// One statement as the gate has read it: prepared, behind a cursor, or a part of a Query.
struct Statement {
    std::shared_ptr<const classify::Source> source;
    /// Owns the tree.
    std::optional<sql::Script> script;
    /// Absent where the text is empty or unreadable.
    std::optional<sql::Statement> parsed;
    /// The server can parse it and the gate cannot.
    bool isUnreadable = false;
    std::optional<GateCall> call;

    /// A reusable classification, and the catalog that it holds for.
    mutable ClassificationPointer cached;
    mutable std::weak_ptr<const catalog::Snapshot> cachedFor;
    /// The revision of the terms at that time.
    mutable std::size_t cachedUnder = 0;
    mutable std::weak_ptr<const KnownRead> known;
    /// What its reads are counted under. Empty until the first.
    mutable std::string shape;
};

using StatementPointer = std::shared_ptr<const Statement>;

struct Portal {
    StatementPointer statement;
    ClassificationPointer classification;
    /// The client's Bind message, until the portal has started.
    std::string bind;
    /// Binding plans a statement, and planning runs functions, so the server has not been sent the Bind.
    bool isDeferred = false;
    bool hasStarted = false;
    bool outlivesTransaction = false;
    /// It had not started when opaque code ran, so the server has either it or something unknown under its name.
    bool isLost = false;

    /// Views `bind`.
    [[nodiscard]] wire::Bind decodedBind() const { return std::get<wire::Bind>(wire::decodeFrontend({bind})); }
};

using PortalPointer = std::shared_ptr<const Portal>;

/// Where a step must run in relation to the read-only wall.
enum class Side {
    /// It runs nothing, and does not even take a snapshot.
    Untouched,
    Either,
    ReadOnly,
    Writable,
    /// Not inside the wall's savepoint. Only for statements that run nothing but the server's own code.
    Outside
};

/// One message of a pipeline, or one statement of a Query.
struct Step {
    enum class Kind { Parse, Bind, Describe, Execute, Close, QueryPart };

    Kind kind = Kind::QueryPart;
    /// For a part of a Query, the whole Query.
    wire::Frame message;
    /// For a part of a Query, its place in the UTF-8 text. The parts leave no gaps.
    std::size_t begin = 0;
    std::size_t end = 0;
    StatementPointer statement;
    /// The error that it gets instead of reaching the server.
    std::shared_ptr<const wire::Diagnostic> failure;

    // The planner's findings.
    ClassificationPointer classification;
    /// The portal that a Bind makes, or that a Describe or Execute names.
    PortalPointer portal;
    /// The cursor or prepared statement that it declares in SQL.
    StatementPointer declared;
    Side side = Side::ReadOnly;
    /// It begins to run a statement, rather than resuming or preparing one.
    bool startsStatement = false;
    /// The client has closed or replaced the statement that its deferred portal was bound to.
    bool hasLostStatement = false;
    /// The gate answers it in the server's stead.
    bool isForGate = false;

    template <typename Message>
    [[nodiscard]] Message as() const
    {
        return std::get<Message>(wire::decodeFrontend(message));
    }

    [[nodiscard]] bool startsControl() const
    {
        return startsStatement && classification->control.kind != classify::TransactionControl::Kind::None;
    }
};

} // namespace countersign::session

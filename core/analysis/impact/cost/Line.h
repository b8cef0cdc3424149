#pragma once

#include "impact/Assessment.h"
#include "sql/Parser.h"

namespace countersign::impact {

/// One statement of a request, in a form that stands without the client's session.
struct Line {
    enum class Kind {
        /// A read, a setting, transaction control, or something else that leaves shared objects alone.
        Plain,
        /// INSERT, UPDATE, DELETE, MERGE and COPY FROM.
        Write,
        /// DO, CALL, and a query whose functions do more than add rows.
        Code,
        /// DDL, LOCK, TRUNCATE and maintenance.
        Command
    };

    Kind kind = Kind::Command;
    /// With its bound values in place, and for an EXECUTE the statement behind it.
    std::string sql;
    /// Absent where the parser cannot read it.
    std::optional<sql::Script> script;
    classify::Classification classification;
    /// False where a bound value is known only as binary.
    bool isFaithful = true;

    [[nodiscard]] sql::Node tree() const { return script ? script->statements().front().tree() : sql::Node(); }
    [[nodiscard]] bool needsTwin() const { return kind == Kind::Code || kind == Kind::Command; }
};

/// `relations` spells the types of the bound values, and throws QueryError.
Line lineOf(const AssessedStatement& statement, Relations& relations);

} // namespace countersign::impact

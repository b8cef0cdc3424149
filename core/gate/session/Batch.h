#pragma once

#include "session/Encoding.h"
#include "session/Inbox.h"
#include "session/Step.h"

namespace countersign::session {

/// A text that the gate's parser refused. Only the server can tell a mistake from newer syntax.
struct Doubt {
    std::size_t step = 0;
    std::string text;
    /// For a failed transaction, in which the server cannot be asked.
    wire::Diagnostic parserError;
};

/// A unit on its way through the session. Steps view its bytes, so it stays in place.
struct Batch {
    Batch(Unit received, Encoding clientEncoding);
    Batch(const Batch&) = delete;
    Batch& operator=(const Batch&) = delete;
    ~Batch() = default;

    /// Decodes and parses the unit into steps. The first that is certain to fail is the last.
    void read();

    /// The gate's parser takes a parameter in places where the server does not, such as `PASSWORD $1`.
    void doubtParameters();

    /// Settles a doubt as a mistake: its step fails with this error, and nothing follows.
    void failAt(std::size_t step, wire::Diagnostic error);

    Unit unit;
    Encoding encoding;
    /// The Query's text, in UTF-8.
    std::string query;
    std::vector<Step> steps;
    std::vector<Doubt> doubts;
    /// The steps before this one have been sent.
    std::size_t next = 0;
    /// After an error in the messages before a Query, the server would skip the Query and wait for a Sync.
    bool hasReachedQuery = false;
    /// The value of its call of one of the gate's own functions.
    std::string answer;
};

/// For the statement inside a PREPARE or DECLARE.
StatementPointer readStatement(std::shared_ptr<const classify::Source> source);

} // namespace countersign::session

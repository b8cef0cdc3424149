#include "session/CallErrors.h"

#include "wire/SqlState.h"

#include <fmt/core.h>

namespace countersign::session::errors {

wire::Diagnostic unknownRequest()
{
    return wire::Diagnostic::error(wire::sqlstate::undefinedObject, "this agent has no request with that id");
}

wire::Diagnostic unknownQuestion()
{
    return wire::Diagnostic::error(wire::sqlstate::undefinedObject, "this agent has no question with that id");
}

wire::Diagnostic unknownAdvisorType()
{
    return wire::Diagnostic::error(wire::sqlstate::invalidParameterValue, "the gate has no advisors of that type",
                                   "Ask for 'security' or 'performance'.");
}

wire::Diagnostic unreadable(std::string_view what, std::string_view cause)
{
    return wire::Diagnostic::error(wire::sqlstate::ioError, fmt::format("the gate could not read {}: {}", what, cause),
                                   "Try again, and tell your user if it keeps happening.");
}

wire::Diagnostic submittedInTransaction()
{
    return wire::Diagnostic::error(wire::sqlstate::activeSqlTransaction,
                                   "countersign.submit cannot run inside a transaction block",
                                   "The text runs in a transaction of its own. End yours first.");
}

wire::Diagnostic submittedWithTemporaryObjects()
{
    return wire::Diagnostic::error(wire::sqlstate::featureNotSupported,
                                   "a submitted text cannot see this session's temporary objects",
                                   "Nothing ran. Drop them, or submit the text on a new connection.");
}

wire::Diagnostic submittedCopy()
{
    return wire::Diagnostic::error(wire::sqlstate::featureNotSupported,
                                   "a submitted text cannot COPY FROM STDIN, since no client is there to send rows",
                                   "Nothing ran. Write the rows as an INSERT.");
}

wire::Diagnostic submittedWithOthers()
{
    return wire::Diagnostic::error(
        wire::sqlstate::featureNotSupported,
        "the text has a statement that cannot run in a transaction, such as CREATE INDEX CONCURRENTLY or VACUUM",
        "Nothing was held or run. Send that statement alone: by MCP, with execute_sql and not as a migration.");
}

wire::Diagnostic notOneTransaction()
{
    return wire::Diagnostic::error(
        wire::sqlstate::featureNotSupported, "a submitted text must be one whole transaction",
        "Nothing ran. Leave out BEGIN, COMMIT and ROLLBACK, or have one COMMIT, at the end.");
}

wire::Diagnostic noConnectionToSubmit(std::size_t limit)
{
    return wire::Diagnostic::error(
        wire::sqlstate::programLimitExceeded,
        fmt::format("{} connections is the gate's limit, and submitting takes one more", limit),
        "Close the connections that you no longer need.");
}

wire::Diagnostic blankQuestion()
{
    return wire::Diagnostic::error(wire::sqlstate::invalidParameterValue, "the question is blank");
}

wire::Diagnostic questionTooLong(std::size_t limit)
{
    return wire::Diagnostic::error(wire::sqlstate::programLimitExceeded,
                                   fmt::format("the question is past the gate's limit of {} characters", limit),
                                   "Ask one thing at a time, in a few sentences.");
}

wire::Diagnostic tooManyQuestions(std::size_t limit)
{
    return wire::Diagnostic::error(wire::sqlstate::programLimitExceeded,
                                   fmt::format("{} open questions is the gate's limit for one agent", limit),
                                   "Wait until the operator has answered your earlier ones, or ask your user.");
}

} // namespace countersign::session::errors

#include "session/run/RunErrors.h"

#include "wire/SqlState.h"

#include <fmt/core.h>

namespace countersign::session::errors {
namespace {

constexpr const char* useThePlainUrl = "Run the tool with the gate's own URL, where each change is held by itself.";

} // namespace

wire::Diagnostic runNotBegun()
{
    return wire::Diagnostic::error(wire::sqlstate::objectNotInPrerequisiteState, "this connection has begun no run",
                                   "Call countersign.run_begin(command) first.");
}

wire::Diagnostic runOutOfTurn(std::string_view function)
{
    return wire::Diagnostic::error(wire::sqlstate::objectNotInPrerequisiteState,
                                   fmt::format("this connection's run is past the point for {}", function),
                                   "Use a new connection for a new run.");
}

wire::Diagnostic runNotRehearsed(std::string_view cause)
{
    return wire::Diagnostic::error(wire::sqlstate::objectNotInPrerequisiteState,
                                   fmt::format("the tool cannot be rehearsed. {}", cause), useThePlainUrl);
}

wire::Diagnostic runInTransaction()
{
    return wire::Diagnostic::error(wire::sqlstate::activeSqlTransaction,
                                   "a run cannot be begun or proposed inside a transaction");
}

wire::Diagnostic gateCallInRehearsal()
{
    return wire::Diagnostic::error(wire::sqlstate::featureNotSupported,
                                   "the gate's functions cannot be called in a rehearsal",
                                   "Call them with the gate's own URL.");
}

wire::Diagnostic rehearsalOver()
{
    return wire::Diagnostic::fatal(wire::sqlstate::adminShutdown, "the rehearsal is over");
}

wire::Diagnostic runWritesSideBySide()
{
    return wire::Diagnostic::error(wire::sqlstate::featureNotSupported,
                                   "the tool writes on two connections at once, so its statements have no one order",
                                   useThePlainUrl);
}

wire::Diagnostic runTooLong(std::size_t limit)
{
    return wire::Diagnostic::error(
        wire::sqlstate::programLimitExceeded,
        fmt::format("the tool has sent more than the {} bytes that one request may hold (pipeline_bytes)", limit),
        "Apply fewer migrations at a time.");
}

wire::Diagnostic runCommittedInPart()
{
    return wire::Diagnostic::error(wire::sqlstate::featureNotSupported,
                                   "of statements that the tool sent together, some were committed and others failed "
                                   "or were rolled back, so no request can say what it would do",
                                   useThePlainUrl);
}

} // namespace countersign::session::errors

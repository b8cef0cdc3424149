#include "session/Errors.h"

#include "session/Findings.h"
#include "wire/SqlState.h"

#include <fmt/core.h>

#include <algorithm>

namespace countersign::session::errors {
namespace {

using wire::Diagnostic;
namespace sqlstate = wire::sqlstate;

constexpr const char* sendAsOneBatch =
    "Send the whole change as one batch, with its BEGIN and COMMIT in the same message, so that no lock is held while "
    "the operator reads it.";

} // namespace

Diagnostic asFatal(Diagnostic error)
{
    return error.set(Diagnostic::Field::LocalSeverity, "FATAL").set(Diagnostic::Field::Severity, "FATAL");
}

Diagnostic heldNotice(const model::RequestId& id, const model::Request& draft)
{
    auto notice = Diagnostic::notice(fmt::format("held for an operator's approval as request {}", id),
                                     "Keep the connection open. Nothing runs until the operator has decided.");
    const auto strictest = std::ranges::find(draft.statements, draft.statementClass, &model::Statement::statementClass);
    if (strictest != draft.statements.end() && !strictest->reasons.empty()) {
        notice.set(Diagnostic::Field::Detail, strictest->reasons.front());
    }
    return notice;
}

Diagnostic supersededNotice(const model::RequestId& earlier, const model::RequestId& id)
{
    return Diagnostic::notice(
        fmt::format("the operator saved access rules, so request {} is being reviewed again as request {}", earlier,
                    id),
        "Keep the connection open. Nothing runs until the operator has decided.");
}

Diagnostic rejected(const model::RequestId& id, std::string_view reason, const std::vector<model::Finding>& findings)
{
    auto error = Diagnostic::error(
        sqlstate::insufficientPrivilege,
        fmt::format("request {} was rejected by the operator{}{}", id, reason.empty() ? "" : ": ", reason),
        "Nothing ran. Do not send it again unchanged or look for a way round: act on the reason, "
        "or ask your user.");
    if (findings.empty()) {
        return error;
    }
    return error.set(Diagnostic::Field::Detail, describeFindings(findings))
        .set(Diagnostic::Field::Hint,
             "Nothing ran. Do not send it again unchanged or look for a way round: act on the reason and the "
             "findings, or ask your user. SELECT countersign.check(sql) reviews a repaired change without holding it.");
}

Diagnostic notDecidedInTime(const model::RequestId& id, std::chrono::milliseconds timeout, bool stays)
{
    return Diagnostic::error(
        sqlstate::queryCanceled,
        fmt::format("request {} was not decided within {:g} seconds", id,
                    std::chrono::duration<double>(timeout).count()),
        stays ? "Nothing ran. The request stays open: ask your user to review it in the Countersign console, then send "
                "exactly the same statement again."
              : "Nothing ran, and the request was withdrawn with its transaction. Roll back, ask your user to open the "
                "Countersign console, and send the change again as one batch.");
}

Diagnostic expired(const model::RequestId& id)
{
    return Diagnostic::error(sqlstate::queryCanceled, fmt::format("request {} expired before it was decided", id),
                             "Nothing ran. Ask your user to open the Countersign console, then send it again.");
}

Diagnostic withdrawn(const model::RequestId& id, std::string_view reason)
{
    return Diagnostic::error(sqlstate::queryCanceled, fmt::format("request {} was withdrawn: {}", id, reason),
                             "Nothing ran. Sending it again makes a new request.");
}

Diagnostic blockedOthers(const model::RequestId& id)
{
    return Diagnostic::error(
        sqlstate::serializationFailure,
        fmt::format("the transaction was rolled back, because it blocked another connection while request {} waited",
                    id),
        sendAsOneBatch);
}

Diagnostic mayBlockOthers(const model::RequestId& id)
{
    return Diagnostic::error(sqlstate::serializationFailure,
                             fmt::format("the transaction was rolled back, because the gate could not tell whether it "
                                         "blocked other connections while request {} waited",
                                         id),
                             sendAsOneBatch);
}

Diagnostic advisoryLockBlocks(const model::RequestId& id)
{
    return Diagnostic::fatal(sqlstate::serializationFailure,
                             fmt::format("the connection was closed, because its advisory lock blocked another "
                                         "connection while request {} waited",
                                         id),
                             sendAsOneBatch);
}

Diagnostic rolledBack(std::string_view warrant, std::string_view breach, bool hasCommittedPart)
{
    const auto* extent = hasCommittedPart ? " to its last COMMIT, and what came before that stands" : "";
    return Diagnostic::error(
        sqlstate::serializationFailure, fmt::format("{} was rolled back{}: {}", warrant, extent, breach),
        "Check that the statement still does what you mean. Sending it again gets a fresh review.");
}

Diagnostic noLongerStands(const model::RequestId& id, std::string_view changed, std::string_view difference)
{
    return Diagnostic::error(
        sqlstate::serializationFailure,
        fmt::format("request {} was not run: {} has changed since its review, and {}", id, changed, difference),
        "Nothing ran. Sending it again gets a fresh review.");
}

Diagnostic cancelled()
{
    return Diagnostic::error(sqlstate::queryCanceled, "canceling statement due to user request",
                             "Any request that it made is withdrawn. Sending it again makes a new one.");
}

Diagnostic refusedByReadOnlyMode(std::string_view target, std::string_view reason)
{
    auto error = Diagnostic::error(
        sqlstate::readOnlySqlTransaction, fmt::format("the gate allows only reads on the target \"{}\"", target),
        "Nothing ran, and no approval can change that. Tell your user what you need changed.");
    return reason.empty() ? error : error.set(Diagnostic::Field::Detail, std::string(reason));
}

Diagnostic frozen(std::string_view why, std::string_view consequence)
{
    auto error =
        Diagnostic::error(sqlstate::readOnlySqlTransaction, fmt::format("the gate allows only reads, because {}", why),
                          "Stop, and ask your user what to do. Do not retry or look for a way round: only an "
                          "operator can lift the freeze. Roll back any open transaction.");
    return consequence.empty() ? error : error.set(Diagnostic::Field::Detail, std::string(consequence));
}

Diagnostic tooManyRequests(std::string_view detail)
{
    return Diagnostic::error(sqlstate::programLimitExceeded, std::string(detail),
                             "Nothing ran. Wait until the operator has decided your earlier requests.");
}

Diagnostic messageTooLarge(std::size_t size, std::size_t limit)
{
    return Diagnostic::error(sqlstate::programLimitExceeded,
                             fmt::format("a message of {} bytes is past the gate's limit of {}", size, limit),
                             "Send the data in smaller statements, or in smaller pieces through COPY.");
}

Diagnostic pipelineTooLong(const config::Limits& limits)
{
    return Diagnostic::error(sqlstate::programLimitExceeded,
                             fmt::format("the pipeline is past the gate's limit of {} messages or {} bytes",
                                         limits.pipelineMessages, limits.pipelineBytes),
                             "Send it in smaller batches, or use COPY.");
}

Diagnostic nestedTooDeeply()
{
    return Diagnostic::error(sqlstate::programLimitExceeded, "the statement is nested too deeply for the gate to check",
                             "Write long chains of operators as a list or an array.");
}

Diagnostic proposedRulesTooLong(std::size_t limit)
{
    return Diagnostic::error(sqlstate::programLimitExceeded,
                             fmt::format("the countersign:rules comments are past the gate's limit of {} bytes", limit),
                             "Nothing ran. Propose rules only for the relations that this change creates.");
}

Diagnostic fastPathRefused()
{
    return Diagnostic::error(sqlstate::featureNotSupported, "the gate does not allow fast-path function calls",
                             "Call the function in a SELECT. For large objects there are lo_get and lo_from_bytea.");
}

Diagnostic twoPhaseRefused()
{
    return Diagnostic::error(sqlstate::featureNotSupported, "the gate does not allow PREPARE TRANSACTION",
                             "End the transaction with COMMIT, so that the gate can check what it did.");
}

Diagnostic indirectControlRefused()
{
    return Diagnostic::error(sqlstate::featureNotSupported, "the gate does not allow EXECUTE of a transaction command",
                             "Send the command itself.");
}

Diagnostic unsafeToDescribe()
{
    return Diagnostic::error(sqlstate::featureNotSupported,
                             "merely preparing this statement could run code that needs an approval",
                             "Send it as a simple query, or together with its Bind and Execute.");
}

Diagnostic encodingChangedInPipeline()
{
    return Diagnostic::error(
        sqlstate::featureNotSupported,
        "the gate cannot read non-ASCII text that is sent together with a change of client_encoding",
        "Change client_encoding in a message of its own.");
}

Diagnostic unusableName()
{
    return Diagnostic::error(sqlstate::featureNotSupported,
                             "the gate cannot keep track of a prepared statement or cursor with this name",
                             "Use a name of your own, in ASCII.");
}

Diagnostic invalidEncoding(std::string_view encoding)
{
    return Diagnostic::error(sqlstate::characterNotInRepertoire,
                             fmt::format("invalid byte sequence for encoding \"{}\"", encoding),
                             "Set client_encoding to the encoding that the text is in.");
}

Diagnostic settingRestored(std::string_view name, std::string_view value)
{
    return Diagnostic::notice(fmt::format("the gate has set {} back to {}", name, value),
                              "With another value, the gate and the server would not read statements alike.");
}

Diagnostic unknownGateFunction()
{
    return Diagnostic::error(sqlstate::undefinedFunction, "the gate has no function of that name and arguments",
                             "It answers check(sql), submit(sql), request(id), withdraw(id), rules(), advisors(type), "
                             "ask(question) and question(id). Each argument is a text, and not NULL.");
}

Diagnostic gateCallNotAlone()
{
    return Diagnostic::error(sqlstate::featureNotSupported, "a call of the gate's own function must be sent alone",
                             "Nothing ran. Send the call with no other statement.");
}

Diagnostic gateCallNeedsUtf8()
{
    return Diagnostic::error(sqlstate::featureNotSupported, "the gate's own functions answer only in UTF-8",
                             "Set client_encoding to UTF8.");
}

Diagnostic nothingToCheck()
{
    return Diagnostic::error(sqlstate::invalidParameterValue, "the text holds no statement");
}

Diagnostic unrecorded(std::string_view cause)
{
    return Diagnostic::error(sqlstate::ioError, fmt::format("the gate could not write its ledger: {}", cause),
                             "Nothing ran. Tell your user; the gate's operator has to mend this.");
}

Diagnostic uninspectable(std::string_view cause)
{
    return Diagnostic::error(sqlstate::serializationFailure,
                             fmt::format("the gate could not check the statement against the target: {}", cause),
                             "Nothing ran. Try again, and tell your user if it keeps happening.");
}

Diagnostic gateFailed(std::string_view cause)
{
    return Diagnostic::error(sqlstate::internalError, fmt::format("the gate failed: {}", cause));
}

Diagnostic shuttingDown()
{
    return Diagnostic::error(sqlstate::adminShutdown, "the gate is shutting down");
}

Diagnostic loginRevoked()
{
    return Diagnostic::error(sqlstate::adminShutdown, "the operator has changed this agent's login or target");
}

Diagnostic targetUnreachable(std::string_view cause)
{
    return Diagnostic::error(sqlstate::connectionFailure,
                             fmt::format("the gate could not reach the target: {}", cause));
}

Diagnostic targetLost(bool duringCommit)
{
    if (duringCommit) {
        return Diagnostic::fatal(sqlstate::transactionResolutionUnknown,
                                 "the gate lost its connection to the target while the change was being committed",
                                 "It may or may not have taken effect. Look at the data before you send it again.");
    }
    return Diagnostic::fatal(sqlstate::connectionFailure, "the gate lost its connection to the target",
                             "Connect again. Whatever was not yet committed has been rolled back.");
}

Diagnostic transactionAborted()
{
    return Diagnostic::error(sqlstate::inFailedSqlTransaction,
                             "current transaction is aborted, commands ignored until end of transaction block");
}

Diagnostic portalLost()
{
    return Diagnostic::error(sqlstate::featureNotSupported,
                             "the portal was bound before code ran that may have replaced it",
                             "Bind the statement again, and execute it at once.");
}

Diagnostic unknownStatement(std::string_view name)
{
    return Diagnostic::error(sqlstate::invalidSqlStatementName,
                             name.empty() ? "unnamed prepared statement does not exist"
                                          : fmt::format("prepared statement \"{}\" does not exist", name));
}

Diagnostic duplicateStatement(std::string_view name)
{
    return Diagnostic::error(sqlstate::duplicatePreparedStatement,
                             fmt::format("prepared statement \"{}\" already exists", name));
}

Diagnostic outsideTransactionBlock(std::string_view command)
{
    return Diagnostic::error(sqlstate::noActiveSqlTransaction,
                             fmt::format("{} can only be used in transaction blocks", command));
}

Diagnostic noTransactionWarning()
{
    return Diagnostic::warning(sqlstate::noActiveSqlTransaction, "there is no transaction in progress");
}

} // namespace countersign::session::errors

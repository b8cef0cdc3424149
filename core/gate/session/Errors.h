#pragma once

#include "config/Config.h"
#include "model/Request.h"
#include "wire/Backend.h"

/// What the gate itself tells a logged-in client. Each hint tells an agent what to do next.
namespace countersign::session::errors {

/// Thrown to give up a unit with this error, or the whole connection with a fatal one.
struct Abort {
    wire::Diagnostic error;
};

wire::Diagnostic asFatal(wire::Diagnostic error);

wire::Diagnostic heldNotice(const model::RequestId& id, const model::Request& draft);
wire::Diagnostic supersededNotice(const model::RequestId& earlier, const model::RequestId& id);
wire::Diagnostic rejected(const model::RequestId& id, std::string_view reason,
                          const std::vector<model::Finding>& findings);
wire::Diagnostic notDecidedInTime(const model::RequestId& id, std::chrono::milliseconds timeout, bool stays);
wire::Diagnostic expired(const model::RequestId& id);
wire::Diagnostic withdrawn(const model::RequestId& id, std::string_view reason);
wire::Diagnostic blockedOthers(const model::RequestId& id);
wire::Diagnostic mayBlockOthers(const model::RequestId& id);
wire::Diagnostic advisoryLockBlocks(const model::RequestId& id);
wire::Diagnostic rolledBack(std::string_view warrant, std::string_view breach, bool hasCommittedPart);
wire::Diagnostic noLongerStands(const model::RequestId& id, std::string_view changed, std::string_view difference);
wire::Diagnostic cancelled();
wire::Diagnostic refusedByReadOnlyMode(std::string_view target, std::string_view reason);
/// `consequence` is a sentence on what became of the client's work, or empty.
wire::Diagnostic frozen(std::string_view why, std::string_view consequence = {});

wire::Diagnostic tooManyRequests(std::string_view detail);
wire::Diagnostic messageTooLarge(std::size_t size, std::size_t limit);
wire::Diagnostic pipelineTooLong(const config::Limits& limits);
wire::Diagnostic nestedTooDeeply();
wire::Diagnostic proposedRulesTooLong(std::size_t limit);

wire::Diagnostic fastPathRefused();
wire::Diagnostic twoPhaseRefused();
wire::Diagnostic indirectControlRefused();
wire::Diagnostic unsafeToDescribe();
wire::Diagnostic encodingChangedInPipeline();
wire::Diagnostic unusableName();
wire::Diagnostic invalidEncoding(std::string_view encoding);
wire::Diagnostic settingRestored(std::string_view name, std::string_view value);

wire::Diagnostic unknownGateFunction();
wire::Diagnostic gateCallNotAlone();
wire::Diagnostic gateCallNeedsUtf8();
wire::Diagnostic nothingToCheck();

wire::Diagnostic unrecorded(std::string_view cause);
wire::Diagnostic uninspectable(std::string_view cause);
wire::Diagnostic gateFailed(std::string_view cause);
wire::Diagnostic shuttingDown();
wire::Diagnostic loginRevoked();
wire::Diagnostic targetUnreachable(std::string_view cause);
wire::Diagnostic targetLost(bool duringCommit);
wire::Diagnostic portalLost();

// As the server words them.
wire::Diagnostic transactionAborted();
wire::Diagnostic unknownStatement(std::string_view name);
wire::Diagnostic duplicateStatement(std::string_view name);
wire::Diagnostic outsideTransactionBlock(std::string_view command);
wire::Diagnostic noTransactionWarning();

} // namespace countersign::session::errors

#pragma once

#include "model/Decision.h"
#include "model/Outcome.h"

namespace countersign::model {

/// A request as a line of the queue or the history. It is for finding one's way; nothing is signed from it.
struct RequestSummary {
    RequestId id;
    RequestState state = RequestState::Reviewing;
    StatementClass statementClass = StatementClass::Opaque;
    os::Time created;
    os::Time expires;
    std::string agent;
    std::string target;
    std::string environment;
    /// The start of its strictest statement.
    std::string excerpt;
    /// Absent until the review ends.
    std::optional<Verdict> verdict;
    std::vector<std::string> approvers;
    /// Whether a client is waiting for it right now.
    bool isAwaited = false;
    /// When that client gives up, unless it is decided first. Absent while none waits for a decision.
    std::optional<os::Time> awaitedUntil = std::nullopt;
    /// How many distinct approvers it takes. Only the queue knows, so it is absent once the request has ended.
    std::optional<unsigned> approvalsNeeded = std::nullopt;
    /// As in the request, but known before its review ends.
    bool isUnattended = false;

    bool operator==(const RequestSummary&) const = default;
};

struct AcceptedReceipt {
    std::string approver;
    /// In OpenSSH's one-line form.
    std::string publicKey;
    Receipt receipt;

    bool operator==(const AcceptedReceipt&) const = default;
};

/// Everything that is known about one request.
struct RequestRecord {
    RequestSummary summary;
    /// The request's exact bytes; absent until the review ends.
    std::optional<std::string> document;
    std::vector<AcceptedReceipt> receipts;
    std::optional<Outcome> outcome;

    bool operator==(const RequestRecord&) const = default;
};

} // namespace countersign::model

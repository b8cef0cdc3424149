#pragma once

#include "model/Request.h"
#include "model/RequestRecord.h"

#include <QString>

/// How a request stands with its client and its approvers, in words.
namespace countersign::ui {

/// `Agent waits 14:32` while it does, and then `Expires in 23 h 45 min`.
QString countdownText(const model::RequestSummary& summary, os::Time now);

/// Both of those times, and what approving would do.
QString waitingText(const model::RequestSummary& summary, const model::Request& request, os::Time now);

/// `1 of 2 signed`. Both this and the next are empty where one approver is enough.
QString signatureCount(const model::RequestSummary& summary);
QString signaturesText(const model::RequestSummary& summary);

/// `Approved by alice and bob` or `Rejected by bob`. Empty unless a decision has settled the request.
QString settledByText(const model::RequestRecord& record);

} // namespace countersign::ui

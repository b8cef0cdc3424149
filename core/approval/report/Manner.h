#pragma once

#include "report/Remarks.h"

/// How a request comes to run once it is approved: for a client, unattended, or as a tool's run.
namespace countersign::report {

/// Stands with each statement that a tool's run marks as bookkeeping.
inline constexpr std::string_view bookkeepingNote = "Bookkeeping: its bound values may differ when it runs.";

/// What sets an unattended request or a tool's run apart. Empty for any other.
std::vector<Remark> mannerRemarks(const model::Request& request);

/// For an undecided request that no client waits for.
std::string_view whatApprovingDoes(const model::Request& request);

/// For an approved request that no client waits for.
std::string_view whenItRuns(const model::Request& request);

} // namespace countersign::report

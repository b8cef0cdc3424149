#pragma once

#include "model/Request.h"

/// What an approval must carry. The gate enforces these rules; console and command line ask accordingly.
namespace countersign::model {

/// Whether the approver must type the target's name.
bool needsConfirmation(const Request& request);

/// Whether the approver must say why.
bool needsReason(const Request& request);

/// The rows that the review expects to change, with a little slack for counts and more for estimates. None where a
/// count is unknown, the rows are not complete or the request runs alone.
std::optional<std::int64_t> proposedRowCap(const Request& request);

/// What an approval without a cap still allows for one relation and action: a counted figure with its slack.
std::optional<std::int64_t> rowLimit(const RowChange& change);

} // namespace countersign::model

#pragma once

#include "model/RequestRecord.h"

namespace countersign::report {

/// What a request does, worst fact first: `Deletes 1 row of public.teams, and 125 more through foreign keys`.
std::string headline(const model::Request& request);

/// A few words for the queue: `Delete 126 rows`. `accessBrief` has the line that goes below them.
std::string title(const model::Request& request);

/// The same where only the summary is at hand: the start of the statement.
std::string title(const model::RequestSummary& summary);

} // namespace countersign::report

#pragma once

#include "operate/Inspect.h"

/// Searching the history. Both throw Error and control::ClientError.
namespace countersign::operate {

/// The newest `limit` lines that meet the filter, or all of them.
void printSearch(control::Client& gate, const model::HistoryFilter& filter, std::optional<std::size_t> limit,
                 Format format, std::ostream& out);

/// The whole of an entry. One that opened a request is shown as that request.
void printEntry(control::Client& gate, std::int64_t sequence, Format format, std::ostream& out);

} // namespace countersign::operate

#pragma once

#include "model/RequestRecord.h"

namespace countersign::report {

struct TerminalStyle {
    /// Whether to mark risk with ANSI colours as well as with words.
    bool hasColour = false;
    /// Absent where the text goes to no terminal. Then only what an agent wrote is wrapped, at 80.
    std::optional<std::size_t> columns;
};

/// Where, what, how much, and is it right? Ends with a line break, as do the others.
std::string renderReview(const model::Request& request, TerminalStyle style = {});

/// An access check on its own, such as that of a whole target: the verdict, and all that it rests on.
std::string renderAccess(const model::Access& access, TerminalStyle style = {});

/// The review, drawn from the record's exact bytes, then its state, decisions and outcome. Throws model::FormatError.
std::string renderRecord(const model::RequestRecord& record, os::Time now, TerminalStyle style = {});

/// A table with a line for each request.
std::string renderList(const std::vector<model::RequestSummary>& requests, os::Time now);

} // namespace countersign::report

#pragma once

#include "control/Client.h"
#include "operate/Error.h"
#include "report/Terminal.h"

#include <iosfwd>

/// The commands that only look. They throw Error and control::ClientError.
namespace countersign::operate {

enum class Format { Text, Json };

/// Colour if standard output is a terminal that wants it.
report::TerminalStyle standardOutputStyle();

/// Throws Error if the gate knows no such request.
model::RequestRecord fetchRecord(control::Client& gate, const model::RequestId& id);

/// The request's exact bytes. Throws Error if its review has not produced them.
const std::string& documentOf(const model::RequestRecord& record);

void printPending(control::Client& gate, Format format, std::ostream& out);

/// The newest `limit` requests, or all of them.
void printHistory(control::Client& gate, std::optional<std::size_t> limit, Format format, std::ostream& out);

/// As JSON, the request's exact bytes.
void printRequest(control::Client& gate, const model::RequestId& id, Format format, std::ostream& out);

} // namespace countersign::operate

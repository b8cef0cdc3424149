#pragma once

#include "operate/Inspect.h"
#include "signing/Decide.h"

/// The commands `gaps` and `digest`. They throw Error and control::ClientError.
namespace countersign::operate {

void printGaps(control::Client& gate, Format format, std::ostream& out);
void printGap(control::Client& gate, const std::string& id, Format format, std::ostream& out);

/// Signs the dismissal of an open gap, and sends it.
void dismissGap(control::Client& gate, const std::string& id, const std::string& reason, const signing::Signer& signer,
                std::ostream& out);

/// Signs the answer to an open question, and sends it.
void answerQuestion(control::Client& gate, const std::string& id, const std::string& answer,
                    const signing::Signer& signer, std::ostream& out);

/// Reads `7d` and the like as so long before `now`, a date as its midnight in UTC, or `2026-03-01T10:00:00Z`. None for
/// anything else, and for the future.
std::optional<os::Time> parseSince(const std::string& text, os::Time now);

void printDigest(control::Client& gate, std::optional<os::Time> since, Format format, std::ostream& out);

} // namespace countersign::operate

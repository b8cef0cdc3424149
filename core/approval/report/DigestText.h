#pragma once

#include "model/Digest.h"
#include "report/Terminal.h"

namespace countersign::report {

/// `2 open gaps, 1 overridden violation, 3 unanswered requests` or `nothing to report`. It holds no one else's words.
std::string digestSummary(const model::Digest& digest);

/// A paragraph for each gap.
std::string renderGaps(const std::vector<model::Gap>& gaps, TerminalStyle style = {});

/// One gap with its witness, its diff and the rule that is offered.
std::string renderGap(const model::Gap& gap, TerminalStyle style = {});

std::string renderDigest(const model::Digest& digest, TerminalStyle style = {});

/// Mail leaves the gate's machine, so this has no statement's text, which may hold values, and cuts long lists.
std::string renderDigestMail(const model::Digest& digest, std::string_view gate);

} // namespace countersign::report

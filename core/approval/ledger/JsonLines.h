#pragma once

#include "ledger/Chain.h"

/// The lines of an export that can be verified; see docs/audit.md.
namespace countersign::ledger {

/// Each ends in a line break.
std::string jsonHeader();
std::string jsonLine(const Link& link);
std::string jsonLine(const ChainEnd& end);

/// Both take a line without its break, and throw model::FormatError.
void checkJsonHeader(std::string_view line);
std::variant<Link, ChainEnd> parseJsonLine(std::string_view line);

} // namespace countersign::ledger

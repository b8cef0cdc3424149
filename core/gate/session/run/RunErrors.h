#pragma once

#include "wire/Backend.h"

/// What the gate tells `countersign run` and the tool that it runs.
namespace countersign::session::errors {

wire::Diagnostic runNotBegun();
wire::Diagnostic runOutOfTurn(std::string_view function);
wire::Diagnostic runNotRehearsed(std::string_view cause);
wire::Diagnostic runInTransaction();
wire::Diagnostic gateCallInRehearsal();
wire::Diagnostic rehearsalOver();
wire::Diagnostic runWritesSideBySide();
wire::Diagnostic runTooLong(std::size_t limit);
wire::Diagnostic runCommittedInPart();

} // namespace countersign::session::errors

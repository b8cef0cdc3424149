#pragma once

#include "wire/Backend.h"

/// The errors of the gate's own functions.
namespace countersign::session::errors {

wire::Diagnostic unknownRequest();
wire::Diagnostic unknownQuestion();
wire::Diagnostic unknownAdvisorType();
wire::Diagnostic unreadable(std::string_view what, std::string_view cause);

wire::Diagnostic submittedInTransaction();
wire::Diagnostic submittedWithTemporaryObjects();
wire::Diagnostic submittedCopy();
wire::Diagnostic submittedWithOthers();
wire::Diagnostic notOneTransaction();
wire::Diagnostic noConnectionToSubmit(std::size_t limit);

wire::Diagnostic blankQuestion();
wire::Diagnostic questionTooLong(std::size_t limit);
wire::Diagnostic tooManyQuestions(std::size_t limit);

} // namespace countersign::session::errors

#pragma once

#include <string_view>

/// What gives another answer in another session, or at another time, though no row has changed.
namespace countersign::classify {

/// For the name of a built-in function.
bool isClockFunction(std::string_view name);
bool isSessionFunction(std::string_view name);

/// For the name of a built-in relation.
bool isSessionView(std::string_view name);

/// For the `op` of a SQLValueFunction.
bool isClockKeyword(std::string_view operation);

/// Whether a date or time type would read the text by the clock, as it does 'now' and 'tomorrow 08:00'.
bool namesMoment(std::string_view text);

} // namespace countersign::classify

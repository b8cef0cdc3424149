#pragma once

#include "sql/Scanner.h"

#include <algorithm>
#include <set>
#include <span>

namespace countersign::twin {

using Tokens = std::span<const sql::Token>;

/// A phrase is keywords in lower case, with single spaces between them.
bool startsWith(Tokens tokens, std::string_view phrase);
bool startsWithAny(Tokens tokens, std::initializer_list<std::string_view> phrases);
/// What follows the phrase's first occurrence. Empty if there is none.
Tokens after(Tokens tokens, std::string_view phrase);

/// All that could be an object's name, also within strings, which may be code.
std::set<std::string> namesIn(std::string_view sql);
/// Each `a.b`, unquoted.
std::set<std::string> qualifiedNamesIn(Tokens tokens);

} // namespace countersign::twin

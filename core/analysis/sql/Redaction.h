#pragma once

#include <functional>
#include <string>
#include <string_view>

namespace countersign::sql {

/// Replaces each password in the text by its digest: those of roles, of options, and in connection strings and URLs,
/// also within function bodies and other strings that hold SQL. The text need not parse; if it does, so does the
/// result. Text with no password comes back unchanged.
std::string redactPasswords(std::string_view text, const std::function<std::string(std::string_view)>& digest);

} // namespace countersign::sql

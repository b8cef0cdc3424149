#pragma once

#include <functional>
#include <string>
#include <string_view>

namespace countersign::sql {

/// Follows the digest of a text that looked like a password, but that the server might also run.
inline constexpr std::string_view hiddenTextWarning = " [WARNING this hidden text could hold SQL]";

/// Replaces each password in the text by its digest: those of roles, of options, and in connection strings and URLs,
/// also within function bodies and other strings that hold SQL. The text need not parse; if it does, so does the
/// result. Text with no password comes back unchanged. A digest stands alone only where the grammar makes
/// the text a password and nothing else; elsewhere `hiddenTextWarning` follows it.
std::string redactPasswords(std::string_view text, const std::function<std::string(std::string_view)>& digest);

} // namespace countersign::sql

#pragma once

#include <cstdint>
#include <string>
#include <string_view>

namespace countersign::test {

/// One of the many ways to write `pattern` that mean the same to PostgreSQL, given the search path `public, private`.
///
/// | In the pattern | Becomes |
/// |---|---|
/// | `UPPER` | a keyword, in any case |
/// | `lower` | a name, in any case, quoted, or with Unicode escapes; a schema on the path may be left out |
/// | `'text'` | a string, in any of its quotings |
/// | a blank | white space and comments |
/// | `@` and `@@` | `filling`, as it is and as a string |
/// | text in backticks | itself |
///
/// With one seed, patterns that differ only in a constant are spelled alike but for that constant.
std::string spell(std::string_view pattern, std::string_view filling, std::uint64_t seed);

} // namespace countersign::test

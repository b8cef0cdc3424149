#pragma once

#include <initializer_list>
#include <string_view>

namespace countersign::review {

/// Whether a statement's first word is one of these, given in lower case. It reads no further.
bool opensWith(std::string_view statement, std::initializer_list<std::string_view> keywords);

} // namespace countersign::review

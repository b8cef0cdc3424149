#pragma once

#include <string>
#include <string_view>

namespace countersign::signing {

/// In lower case.
std::string sha256Hex(std::string_view bytes);

/// 16 lower-case base32 characters.
std::string randomRequestId();

} // namespace countersign::signing

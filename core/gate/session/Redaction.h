#pragma once

#include "model/Request.h"

#include <functional>

namespace countersign::session {

/// Replaces each password in a text by a keyed digest.
using Redactor = std::function<std::string(std::string_view sql)>;
/// What a Redactor puts before the digest of a password.
constexpr std::string_view redactionMark = "redacted:";

std::string redactValue(std::string value, const Redactor& redact);

/// What a read is counted under.
std::string redactedShapeOf(std::string_view text, const Redactor& redact);

/// Whether it has a password that was redacted, or reads a secret. An error of the server's could quote either.
bool holdsPassword(const model::Request& request);

} // namespace countersign::session

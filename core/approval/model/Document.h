#pragma once

#include "model/Json.h"

/// What all signed documents share. Private to this module.
namespace countersign::model {

inline constexpr std::int64_t documentFormat = 1;

/// Throws FormatError, also for a format other than this version's.
Json parseDocument(std::string_view document);

std::string dumpDocument(Json json);

/// Throws FormatError for a member of `json` that `understood` lacks.
void refuseUnknownMembers(const Json& json, const Json& understood);

} // namespace countersign::model

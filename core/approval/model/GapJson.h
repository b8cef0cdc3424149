#pragma once

#include "model/Digest.h"
#include "model/Json.h"

/// The JSON forms of gaps and digests. This header is heavy: include it from source files only.
namespace countersign::model {

void to_json(Json& json, const RuleOffer& offer);
void from_json(const Json& json, RuleOffer& offer);
void to_json(Json& json, const Gap& gap);
void from_json(const Json& json, Gap& gap);
void to_json(Json& json, const Override& approval);
void from_json(const Json& json, Override& approval);
void to_json(Json& json, const Digest& digest);
void from_json(const Json& json, Digest& digest);

} // namespace countersign::model

#pragma once

#include "model/Json.h"
#include "model/StandingFreeze.h"

namespace countersign::model {

void to_json(Json& json, const StandingFreeze& freeze);
void from_json(const Json& json, StandingFreeze& freeze);

} // namespace countersign::model

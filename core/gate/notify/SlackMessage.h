#pragma once

#include "model/Request.h"

namespace countersign::notify {

/// The JSON that announces a request. It has names and counts, but no SQL, values, samples, findings or claims, any of
/// which could hold a row's data.
std::string slackMessage(const model::Request& request);

} // namespace countersign::notify

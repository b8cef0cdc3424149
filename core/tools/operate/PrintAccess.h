#pragma once

#include "operate/Inspect.h"

namespace countersign::operate {

/// As JSON, it has the form of a request's `access`.
void printAccess(const model::Access& access, Format format, std::ostream& out);

} // namespace countersign::operate

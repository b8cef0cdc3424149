#pragma once

#include "doctor/Report.h"
#include "doctor/Subject.h"

namespace countersign::doctor {

/// Whether the gate's role on each target is stronger than it must be, or open to anyone.
Section examineRoles(const Subject& subject);

Section examineTwins(const Subject& subject);

} // namespace countersign::doctor

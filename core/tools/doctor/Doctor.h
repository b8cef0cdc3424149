#pragma once

#include "doctor/Report.h"
#include "doctor/Subject.h"
#include "doctor/Surroundings.h"

/// Looks for ways round a gate; see docs/doctor.md.
namespace countersign::doctor {

/// It changes nothing, and uses no credential that it finds.
Report examine(const std::variant<Subject, Doubt>& gate, const Surroundings& surroundings);

} // namespace countersign::doctor

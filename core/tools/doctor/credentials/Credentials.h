#pragma once

#include "doctor/Files.h"
#include "doctor/Subject.h"
#include "doctor/Surroundings.h"

namespace countersign::doctor {

/// Where credentials lie that reach one of the gate's targets directly. For a gate that is elsewhere, a target on its
/// loopback need not be the server of that name here.
Section findCredentials(const Subject& subject, bool isGateElsewhere, const Surroundings& surroundings,
                        const FolderSearch& search);

} // namespace countersign::doctor

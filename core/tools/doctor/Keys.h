#pragma once

#include "doctor/Files.h"
#include "doctor/Subject.h"
#include "doctor/Surroundings.h"

namespace countersign::doctor {

/// Whether an enrolled key can sign with no passphrase: from a file, or through the SSH agent.
Section examineKeys(const std::variant<signing::Approvers, Doubt>& approvers, const Surroundings& surroundings,
                    const FolderSearch& search);

} // namespace countersign::doctor

#pragma once

#include "control/Client.h"
#include "model/Act.h"
#include "signing/Decide.h"

namespace countersign::operate {

/// Sends a signed act. Throws Error if the gate refuses it, and `what` then names the act, unless it is empty.
control::Performed perform(control::Client& gate, const model::Receipt& act, std::string_view what = {});

/// The deed as an act for this gate, signed now.
model::Receipt signAct(control::Client& gate, const model::Deed& deed, const std::string& reason,
                       const signing::Signer& signer);

} // namespace countersign::operate

#pragma once

#include "control/Client.h"
#include "signing/Decide.h"

#include <iosfwd>

namespace countersign::operate {

/// Signs `choice` for the request's exact bytes and sends it. An approval with no row cap gets the proposed one.
/// Throws Error if the gate refuses it.
void decide(control::Client& gate, const model::RequestId& id, signing::Choice choice, const signing::Signer& signer,
            std::ostream& out);

} // namespace countersign::operate

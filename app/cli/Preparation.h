#pragma once

#include "Commands.h"
#include "setup/Prepare.h"

namespace countersign::cli {

/// Runs setup::prepareTarget as the gate's user, and lets Ctrl-C stop it.
setup::Preparer preparer(setup::TwinTrial trial);

/// The hidden command through which root has the gate's user do that.
void addPrepareCommand(Program& program);

} // namespace countersign::cli

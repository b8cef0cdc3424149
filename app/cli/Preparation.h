#pragma once

#include "Commands.h"
#include "setup/NewTarget.h"

namespace countersign::cli {

enum class TwinTrial { Build, Skip };

/// Logs in, builds a twin to show that the gate can, and drafts the rules unless their file exists.
setup::Preparer preparer(TwinTrial trial);

/// The hidden command through which root has the gate's user do that.
void addPrepareCommand(Program& program);

} // namespace countersign::cli

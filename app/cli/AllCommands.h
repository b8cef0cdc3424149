#pragma once

#include "Commands.h"

namespace countersign::cli {

void addAllCommands(Program& program);

} // namespace countersign::cli

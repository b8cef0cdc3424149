#pragma once

#include "os/Process.h"

#include <array>

namespace countersign::os {

/// What becomes a program's standard input, output and error. An empty one is inherited.
using StandardStreams = std::array<const FileDescriptor*, 3>;

/// The fork and exec behind Process. Returns once the program runs, or throws std::system_error.
pid_t spawn(const Command& command, const StandardStreams& streams);

} // namespace countersign::os

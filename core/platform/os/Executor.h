#pragma once

#include <functional>

namespace countersign::os {

using Job = std::function<void()>;

/// Runs a job later, on the thread or threads that it stands for. Any thread may call it.
using Executor = std::function<void(Job)>;

} // namespace countersign::os

#pragma once

#include "os/Executor.h"

#include <chrono>

namespace countersign::server {

/// Gives freed memory back to the system. Left to itself, the C library keeps for each thread the most that the thread
/// has ever needed, such as for a catalog or a large parse tree.
class HeapTrimmer {
public:
    explicit HeapTrimmer(os::Executor worker);

    void tick();

private:
    os::Executor m_worker;
    std::chrono::steady_clock::time_point m_due;
};

} // namespace countersign::server

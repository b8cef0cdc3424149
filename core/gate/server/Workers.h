#pragma once

#include "os/WorkerPool.h"

namespace countersign::server {

/// All the threads that may block. One kind of work cannot use up those of another.
struct Workers {
    static constexpr std::size_t mostToolRehearsals = 4;

    os::WorkerPool parsing{2};
    os::WorkerPool probing{8};
    os::WorkerPool reviewing{4};
    os::WorkerPool connecting{4};
    /// Each keeps the clone that one migration tool rehearses on.
    os::WorkerPool rehearsing{mostToolRehearsals};
    /// The catalog, lock checks and cancels, which others wait for.
    os::WorkerPool watching{4};
};

} // namespace countersign::server

#pragma once

#include <atomic>
#include <cstdint>

namespace countersign::faults {

enum class Disk {
    Sound,
    /// Every write and every sync fails with ENOSPC.
    Full,
    /// Some do, so that one entry of the ledger is lost and the next is not.
    NearlyFull,
    /// A write waits until the disk is in another state.
    Stalled,
};

/// What the harness and the library in the gate share, through a mapped file. All zeros do no harm.
struct Panel {
    /// Names that file.
    static constexpr const char* variable = "COUNTERSIGN_FAULTS_PANEL";

    std::atomic<std::int64_t> clockOffsetSeconds;
    std::atomic<Disk> disk;
    /// How many writes have been refused or stalled.
    std::atomic<std::uint64_t> hinderedWrites;
    /// If positive, the gate gets SIGKILL in place of the write that counts this down to zero.
    std::atomic<int> writesToLive;
};

static_assert(std::atomic<std::int64_t>::is_always_lock_free, "a lock would not be shared between processes");

} // namespace countersign::faults

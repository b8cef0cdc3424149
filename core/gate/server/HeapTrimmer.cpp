#include "server/HeapTrimmer.h"

#include <malloc.h>

namespace countersign::server {
namespace {

constexpr auto trimmingInterval = std::chrono::seconds(2);
constexpr int smallestMappedBlock = 1 << 20;
constexpr int mostUnusedAtTop = 512 << 10;

} // namespace

HeapTrimmer::HeapTrimmer(os::Executor worker)
    : m_worker(std::move(worker))
{
    // Unless they are set, both grow with each large block that is freed.
    mallopt(M_MMAP_THRESHOLD, smallestMappedBlock);
    mallopt(M_TRIM_THRESHOLD, mostUnusedAtTop);
}

void HeapTrimmer::tick()
{
    if (const auto now = std::chrono::steady_clock::now(); now >= m_due) {
        m_due = now + trimmingInterval;
        m_worker([] { malloc_trim(0); });
    }
}

} // namespace countersign::server

// Preloaded into the gate, this gives that one process a disk and a clock that obey a Panel.
#include "Panel.h"

#include <cerrno>
#include <csignal>
#include <cstdlib>
#include <ctime>

#include <dlfcn.h>
#include <fcntl.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <sys/time.h>
#include <unistd.h>

namespace countersign::faults {
namespace {

Panel* panel = nullptr;

[[gnu::constructor]] void attachPanel()
{
    const char* const path = std::getenv(Panel::variable);
    const int file = path != nullptr ? ::open(path, O_RDWR | O_CLOEXEC) : -1;
    void* const memory = ::mmap(nullptr, sizeof(Panel), PROT_READ | PROT_WRITE, MAP_SHARED, file, 0);
    if (memory == MAP_FAILED) {
        std::abort();
    }
    ::close(file);
    panel = static_cast<Panel*>(memory);
    // The programs that the gate starts keep the real disk and clock.
    ::unsetenv("LD_PRELOAD");
}

/// The function that this library stands in front of: a sanitizer's, or else libc's.
template <typename Function>
Function* original(const char* name)
{
    return reinterpret_cast<Function*>(::dlsym(RTLD_NEXT, name));
}

/// Sockets and pipes are on no disk, and the log is taken to be on another.
bool isOnDisk(int descriptor)
{
    struct stat status = {};
    return descriptor > STDERR_FILENO && ::fstat(descriptor, &status) == 0 && S_ISREG(status.st_mode);
}

/// About one in 24, at uneven distances. A commit of the ledger takes some 20 writes.
bool isUnlucky()
{
    static std::atomic<std::uint64_t> count;
    constexpr std::uint64_t scatter = 0x9E3779B97F4A7C15;
    const std::uint64_t number = ++count;
    return (number * number * scatter >> 32U) % 24 == 0;
}

/// Sets errno if not.
bool mayWrite(int descriptor)
{
    if (panel == nullptr || (panel->disk == Disk::Sound && panel->writesToLive <= 0) || !isOnDisk(descriptor)) {
        return true;
    }
    if (panel->writesToLive > 0 && --panel->writesToLive == 0) {
        ::kill(::getpid(), SIGKILL);
    }
    if (panel->disk == Disk::Stalled) {
        ++panel->hinderedWrites;
        while (panel->disk == Disk::Stalled) {
            ::usleep(1000);
        }
    }
    if (panel->disk == Disk::Full || (panel->disk == Disk::NearlyFull && isUnlucky())) {
        ++panel->hinderedWrites;
        errno = ENOSPC;
        return false;
    }
    return true;
}

std::time_t clockOffset()
{
    return panel != nullptr ? panel->clockOffsetSeconds.load() : 0;
}

} // namespace

// Each has libc's name as its symbol.
ssize_t writeBytes(int descriptor, const void* bytes, size_t count) __asm__("write");
ssize_t writeBytesAt(int descriptor, const void* bytes, size_t count, off64_t offset) __asm__("pwrite64");
int syncData(int descriptor) __asm__("fdatasync");
int readClock(clockid_t clock, timespec* time) __asm__("clock_gettime");
int readTimeOfDay(timeval* time, void* zone) __asm__("gettimeofday");
std::time_t readSeconds(std::time_t* seconds) __asm__("time");

ssize_t writeBytes(int descriptor, const void* bytes, size_t count)
{
    static auto* const next = original<decltype(writeBytes)>("write");
    return mayWrite(descriptor) ? next(descriptor, bytes, count) : -1;
}

ssize_t writeBytesAt(int descriptor, const void* bytes, size_t count, off64_t offset)
{
    static auto* const next = original<decltype(writeBytesAt)>("pwrite64");
    return mayWrite(descriptor) ? next(descriptor, bytes, count, offset) : -1;
}

int syncData(int descriptor)
{
    static auto* const next = original<decltype(syncData)>("fdatasync");
    return mayWrite(descriptor) ? next(descriptor) : -1;
}

int readClock(clockid_t clock, timespec* time)
{
    // A sanitizer's allocator reads the clock while it is locked, so this must not call the dynamic linker.
    const auto result = static_cast<int>(::syscall(SYS_clock_gettime, clock, time));
    if (result == 0 && (clock == CLOCK_REALTIME || clock == CLOCK_REALTIME_COARSE)) {
        time->tv_sec += clockOffset();
    }
    return result;
}

int readTimeOfDay(timeval* time, void* zone)
{
    const auto result = static_cast<int>(::syscall(SYS_gettimeofday, time, zone));
    if (result == 0 && time != nullptr) {
        time->tv_sec += clockOffset();
    }
    return result;
}

std::time_t readSeconds(std::time_t* seconds)
{
    timespec now = {};
    readClock(CLOCK_REALTIME, &now);
    if (seconds != nullptr) {
        *seconds = now.tv_sec;
    }
    return now.tv_sec;
}

} // namespace countersign::faults

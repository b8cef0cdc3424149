#pragma once

#include "os/FileDescriptor.h"

#include <csignal>

#include <poll.h>
#include <sys/syscall.h>
#include <unistd.h>

namespace countersign::test {

/// A process that a tested command left running, as `init` leaves its gate. It is stopped, and waited for, at the end
/// of this object's life.
class Leftover {
public:
    explicit Leftover(pid_t id)
        : m_process(static_cast<int>(::syscall(SYS_pidfd_open, id, 0)))
        , m_id(id)
    {
        if (!m_process) {
            os::throwSystemError("cannot watch process " + std::to_string(id));
        }
    }
    Leftover(const Leftover&) = delete;
    Leftover& operator=(const Leftover&) = delete;

    ~Leftover()
    {
        constexpr int patienceMilliseconds = 60'000;
        if (pollfd end = {.fd = m_process.get(), .events = POLLIN}; ::poll(&end, 1, 0) == 0) {
            ::kill(m_id, SIGTERM);
            ::poll(&end, 1, patienceMilliseconds);
        }
    }

private:
    os::FileDescriptor m_process;
    pid_t m_id;
};

} // namespace countersign::test

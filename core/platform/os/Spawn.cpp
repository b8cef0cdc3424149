#include "os/Spawn.h"

#include "os/WorkerPool.h"

#include <cstring>
#include <future>

#include <fcntl.h>
#include <grp.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

namespace countersign::os {
namespace {

/// Strings in the form that execve takes.
class StringArray {
public:
    explicit StringArray(std::vector<std::string> strings)
        : m_strings(std::move(strings))
    {
        m_pointers.reserve(m_strings.size() + 1);
        for (std::string& string : m_strings) {
            m_pointers.push_back(string.data());
        }
        m_pointers.push_back(nullptr);
    }
    StringArray(const StringArray&) = delete;
    StringArray& operator=(const StringArray&) = delete;

    [[nodiscard]] char* const* get() const { return m_pointers.data(); }

private:
    std::vector<std::string> m_strings;
    std::vector<char*> m_pointers;
};

std::vector<std::string> argumentsOf(const Command& command)
{
    const bool isBareName = !command.program.has_parent_path();
    const auto file = isBareName ? findProgram(command.program) : std::filesystem::absolute(command.program);
    if (!file) {
        throw std::system_error(ENOENT, std::generic_category(), "cannot run " + command.program.string());
    }
    std::vector<std::string> arguments = {*file};
    arguments.insert(arguments.end(), command.arguments.begin(), command.arguments.end());
    return arguments;
}

std::vector<std::string> environmentOf(const Command& command)
{
    std::vector<std::string> entries;
    for (char** entry = environ; command.inheritsEnvironment && *entry != nullptr; ++entry) {
        if (!command.environment.contains(std::string(*entry, std::strcspn(*entry, "=")))) {
            entries.emplace_back(*entry);
        }
    }
    for (const auto& [name, value] : command.environment) {
        if (value) {
            entries.push_back(name + '=' + *value);
        }
    }
    return entries;
}

bool attach(const StandardStreams& streams)
{
    int number = 0;
    for (const FileDescriptor* stream : streams) {
        if (*stream && (::dup2(stream->get(), number) < 0 || ::fcntl(number, F_SETFD, 0) < 0)) {
            return false;
        }
        ++number;
    }
    // Libraries open descriptors without O_CLOEXEC. An old kernel lacks this call, and is no worse off for it.
    ::close_range(3, ~0U, CLOSE_RANGE_CLOEXEC);
    return true;
}

bool become(const User& user)
{
    return ::setgroups(0, nullptr) == 0 && ::setgid(user.group) == 0 && ::setuid(user.id) == 0;
}

bool resetSignals()
{
    for (int number = 1; number < NSIG; ++number) {
        std::signal(number, SIG_DFL);
    }
    sigset_t none;
    ::sigemptyset(&none);
    return ::sigprocmask(SIG_SETMASK, &none, nullptr) == 0;
}

/// Runs between fork and exec, where another thread may have held any lock: it must not allocate.
bool prepareChild(const Command& command, const StandardStreams& streams, pid_t parent)
{
    // A change of user clears the parent-death signal, so that comes later.
    return attach(streams) && (!command.hasOwnSession || ::setsid() >= 0) && (!command.user || become(*command.user)) &&
           (command.directory.empty() || ::chdir(command.directory.c_str()) == 0) &&
           (!command.stopSignal || (::prctl(PR_SET_PDEATHSIG, *command.stopSignal) == 0 && ::getppid() == parent)) &&
           resetSignals();
}

pid_t forkAndExecute(const Command& command, const StandardStreams& streams)
{
    const StringArray arguments(argumentsOf(command));
    const StringArray environment(environmentOf(command));
    const std::string action = "cannot run " + command.program.string();

    std::array<int, 2> ends{};
    if (::pipe2(ends.data(), O_CLOEXEC) != 0) {
        throwSystemError(action);
    }
    const FileDescriptor failureReader(ends[0]);
    FileDescriptor failureWriter(ends[1]);

    const pid_t parent = ::getpid();
    const pid_t child = ::fork();
    if (child < 0) {
        throwSystemError(action);
    }
    if (child == 0) {
        if (prepareChild(command, streams, parent)) {
            ::execve(arguments.get()[0], arguments.get(), environment.get());
        }
        const int cause = errno;
        [[maybe_unused]] const auto written = ::write(failureWriter.get(), &cause, sizeof cause);
        ::_exit(127);
    }

    failureWriter.close();
    int cause = 0;
    if (::read(failureReader.get(), &cause, sizeof cause) > 0) {
        ::waitpid(child, nullptr, 0);
        throw std::system_error(cause, std::generic_category(), action);
    }
    return child;
}

} // namespace

pid_t spawn(const Command& command, const StandardStreams& streams)
{
    // The kernel sends the parent-death signal when the forking *thread* ends, so one that never does forks for all.
    static auto* const forker = new WorkerPool(1);

    const auto task = std::make_shared<std::packaged_task<pid_t()>>([&] { return forkAndExecute(command, streams); });
    auto child = task->get_future();
    forker->post([task] { (*task)(); });
    return child.get();
}

} // namespace countersign::os

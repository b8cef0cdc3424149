#include "os/Process.h"

#include "os/Spawn.h"

#include <algorithm>
#include <sstream>
#include <thread>

#include <fcntl.h>
#include <sys/mman.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

namespace countersign::os {
namespace {

using namespace std::chrono_literals;

/// Unlike a pipe it never fills, so no thread has to drain or feed it.
FileDescriptor memoryFile(std::string_view content = {})
{
    FileDescriptor file(::memfd_create("countersign", MFD_CLOEXEC));
    if (!file || ::fcntl(file.get(), F_SETFL, O_APPEND) != 0) {
        throwSystemError("cannot make a file in memory");
    }
    file.writeAll(content);
    ::lseek(file.get(), 0, SEEK_SET);
    return file;
}

FileDescriptor openForAppending(const std::filesystem::path& path)
{
    FileDescriptor file(::open(path.c_str(), O_WRONLY | O_CREAT | O_APPEND | O_CLOEXEC, 0600));
    if (!file) {
        throwSystemError("cannot write " + path.string());
    }
    return file;
}

/// The descriptor for a stream that is not captured.
FileDescriptor redirection(Output output, const std::filesystem::path& logFile)
{
    if (!logFile.empty()) {
        return openForAppending(logFile);
    }
    return output == Output::Discard ? openForAppending("/dev/null") : FileDescriptor();
}

std::string capturedIn(const FileDescriptor& file)
{
    std::string bytes;
    std::array<char, 65536> buffer{};
    ssize_t count = 0;
    while (file && (count = ::pread(file.get(), buffer.data(), buffer.size(), static_cast<off_t>(bytes.size()))) > 0) {
        bytes.append(buffer.data(), static_cast<std::size_t>(count));
    }
    return bytes;
}

/// No value while the program runs.
std::optional<int> reap(pid_t id, int flags)
{
    int status = 0;
    pid_t ended = 0;
    do {
        ended = ::waitpid(id, &status, flags);
    } while (ended < 0 && errno == EINTR);
    if (ended == 0) {
        return std::nullopt;
    }
    // With SIGCHLD ignored the kernel has discarded the status, which must then not read as success.
    constexpr int lostStatus = 255;
    if (ended < 0) {
        return lostStatus;
    }
    return WIFSIGNALED(status) ? 128 + WTERMSIG(status) : WEXITSTATUS(status);
}

} // namespace

Process::Process(const Command& command)
    : m_stopSignal(command.stopSignal)
{
    FileDescriptor input;
    if (command.keepsInputOpen) {
        // A socket, since only send() can report a reader that has gone without raising SIGPIPE.
        std::array<int, 2> ends{};
        if (::socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data()) != 0) {
            throwSystemError("cannot run " + command.program.string());
        }
        input = FileDescriptor(ends[0]);
        m_input = FileDescriptor(ends[1]);
    } else if (command.input) {
        input = memoryFile(*command.input);
    }

    const FileDescriptor outputFile = redirection(command.output, command.logFile);
    const FileDescriptor errorFile = redirection(command.errors, command.logFile);
    if (!outputFile && command.output == Output::Capture) {
        m_output = memoryFile();
    }
    if (!errorFile && command.errors == Output::Capture) {
        m_errors = memoryFile();
    }

    m_id = spawn(command, {&input, m_output ? &m_output : &outputFile, m_errors ? &m_errors : &errorFile});
    input.close();
    if (command.keepsInputOpen && command.input) {
        write(*command.input);
    }
}

Process::~Process()
{
    if (m_stopSignal) {
        stop(*m_stopSignal);
    }
}

int Process::wait()
{
    if (!m_status) {
        m_status = reap(m_id, 0);
    }
    return *m_status;
}

std::optional<int> Process::waitFor(std::chrono::milliseconds time)
{
    const auto deadline = std::chrono::steady_clock::now() + time;
    for (auto pause = 1ms; !m_status; pause = std::min(pause * 2, 16ms)) {
        m_status = reap(m_id, WNOHANG);
        if (m_status || std::chrono::steady_clock::now() >= deadline) {
            break;
        }
        std::this_thread::sleep_for(pause);
    }
    return m_status;
}

void Process::signal(int number)
{
    if (isRunning()) {
        ::kill(m_id, number);
    }
}

int Process::stop(int number, std::chrono::milliseconds grace)
{
    signal(number);
    if (!waitFor(grace)) {
        signal(SIGKILL);
    }
    return wait();
}

void Process::write(std::string_view bytes)
{
    while (!bytes.empty()) {
        const ssize_t count = ::send(m_input.get(), bytes.data(), bytes.size(), MSG_NOSIGNAL);
        if (count >= 0) {
            bytes.remove_prefix(static_cast<std::size_t>(count));
        } else if (errno != EINTR) {
            return;
        }
    }
}

void Process::closeInput()
{
    m_input.close();
}

std::string Process::output() const
{
    return capturedIn(m_output);
}

std::string Process::errors() const
{
    return capturedIn(m_errors);
}

Completion run(const Command& command, std::optional<std::chrono::milliseconds> deadline)
{
    Process process(command);
    process.closeInput();
    const bool isTimedOut = deadline && !process.waitFor(*deadline);
    const int status = isTimedOut ? process.stop(SIGKILL) : process.wait();
    return {.status = status, .output = process.output(), .errors = process.errors(), .isTimedOut = isTimedOut};
}

std::optional<std::filesystem::path> findProgram(const std::string& name)
{
    const char* const path = std::getenv("PATH");
    std::istringstream folders(path != nullptr ? path : "/usr/local/bin:/usr/bin:/bin");
    for (std::string folder; std::getline(folders, folder, ':');) {
        const auto file = std::filesystem::path(folder) / name;
        std::error_code ignored;
        if (!folder.empty() && std::filesystem::is_regular_file(file, ignored) && ::access(file.c_str(), X_OK) == 0) {
            return std::filesystem::absolute(file);
        }
    }
    return std::nullopt;
}

std::filesystem::path thisProgram()
{
    return std::filesystem::read_symlink("/proc/self/exe");
}

} // namespace countersign::os

#pragma once

#include "os/FileDescriptor.h"
#include "os/User.h"

#include <chrono>
#include <csignal>
#include <filesystem>
#include <map>
#include <optional>
#include <string>
#include <vector>

namespace countersign::os {

enum class Output {
    /// Kept in memory, and readable while the program runs. It never makes the program wait.
    Capture,
    Inherit,
    Discard,
};

struct Command {
    /// A name without a slash is looked for on PATH. No shell is involved.
    std::filesystem::path program;
    std::vector<std::string> arguments;
    /// Changes to this process's environment. No value removes the variable.
    std::map<std::string, std::optional<std::string>> environment;
    bool inheritsEnvironment = true;
    std::filesystem::path directory;
    /// All of standard input. With no value, the program shares this process's.
    std::optional<std::string> input = std::string();
    /// Standard input is a channel that starts with `input`, and goes on with Process::write until closeInput.
    bool keepsInputOpen = false;
    Output output = Output::Capture;
    Output errors = Output::Capture;
    /// If set, both streams are appended to this file instead.
    std::filesystem::path logFile;
    /// Only root can name another user.
    std::optional<User> user;
    /// Leaves the terminal's session, so that Ctrl-C does not reach it.
    bool hasOwnSession = false;
    /// What the program gets when its Process is destroyed or this process dies. With no value, it lives on.
    std::optional<int> stopSignal = SIGKILL;
};

/// A running program. Any thread may start one, and one thread at a time may use it.
class Process {
public:
    /// Throws std::system_error if the program cannot be started.
    explicit Process(const Command& command);
    Process(const Process&) = delete;
    Process& operator=(const Process&) = delete;
    ~Process();

    [[nodiscard]] pid_t id() const { return m_id; }
    [[nodiscard]] bool isRunning() { return !waitFor(std::chrono::milliseconds(0)); }

    /// The exit status as a shell gives it: 128 + N after death by signal N.
    int wait();
    /// No value if the program still runs after that time.
    std::optional<int> waitFor(std::chrono::milliseconds time);

    /// Does nothing once the program has ended.
    void signal(int number);
    /// Sends the signal, and SIGKILL if the program outlasts the grace. Returns as wait does.
    int stop(int number = SIGTERM, std::chrono::milliseconds grace = std::chrono::seconds(10));

    /// What a program no longer reads is dropped.
    void write(std::string_view bytes);
    void closeInput();

    /// All that has been captured so far.
    [[nodiscard]] std::string output() const;
    [[nodiscard]] std::string errors() const;

private:
    pid_t m_id = 0;
    std::optional<int> m_stopSignal;
    std::optional<int> m_status;
    FileDescriptor m_input;
    FileDescriptor m_output;
    FileDescriptor m_errors;
};

struct Completion {
    int status = 0;
    std::string output;
    std::string errors;
    /// It was killed at the deadline.
    bool isTimedOut = false;
};

Completion run(const Command& command, std::optional<std::chrono::milliseconds> deadline = std::nullopt);

/// The first executable of that name on PATH.
std::optional<std::filesystem::path> findProgram(const std::string& name);

/// The file that this process runs.
std::filesystem::path thisProgram();

} // namespace countersign::os

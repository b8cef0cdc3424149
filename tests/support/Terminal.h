#pragma once

#include "os/Process.h"

#include <QRegularExpression>

namespace countersign::test {

/// A program on a terminal that `script` lends it, and a person who answers it.
class Terminal {
public:
    explicit Terminal(const os::Command& command)
        : m_process(underScript(command))
    {
    }

    /// Waits for these words, after those that were last waited for. Throws, with the screen, if they do not come.
    void await(const std::string& words)
    {
        const auto deadline = std::chrono::steady_clock::now() + std::chrono::minutes(3);
        for (bool isOver = false; screen().find(words, m_read) == std::string::npos;) {
            if (isOver) {
                throw std::runtime_error("The terminal never said `" + words + "`:\n" + screen());
            }
            isOver = m_process.waitFor(std::chrono::milliseconds(20)) || std::chrono::steady_clock::now() > deadline;
        }
        m_read = screen().find(words, m_read) + words.size();
    }

    void answer(const std::string& question, const std::string& line)
    {
        await(question);
        m_process.write(line + '\n');
    }

    [[nodiscard]] std::string screen() const { return m_process.output(); }

    /// The first group of the first match on the screen.
    [[nodiscard]] std::string find(const char* pattern) const
    {
        return QRegularExpression(pattern).match(QString::fromStdString(screen())).captured(1).toStdString();
    }

    /// -1 if it goes on for a minute.
    int status() { return m_process.waitFor(std::chrono::minutes(1)).value_or(-1); }

private:
    /// The words go by variables, which need no quoting.
    static os::Command underScript(os::Command command)
    {
        std::string line = "exec \"$WORD\"";
        command.environment["WORD"] = command.program;
        for (std::size_t index = 0; index < command.arguments.size(); ++index) {
            const std::string name = "WORD" + std::to_string(index);
            command.environment[name] = command.arguments[index];
            line += " \"$" + name + '"';
        }
        command.environment["SHELL"] = "/bin/sh";
        command.program = "script";
        command.arguments = {"--quiet", "--return", "--command", line, "/dev/null"};
        command.keepsInputOpen = true;
        return command;
    }

    os::Process m_process;
    std::size_t m_read = 0;
};

} // namespace countersign::test

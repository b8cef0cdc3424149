#include "setup/Sudo.h"

#include "os/Process.h"
#include "setup/Error.h"

#include <iostream>

namespace countersign::setup {

Sudo::Sudo()
    : m_program(os::findProgram("sudo").value_or(""))
{
    if (m_program.empty()) {
        throw Error("this needs root, and sudo is not installed. Run it as root, and name yourself with --operator");
    }
}

Sudo::~Sudo()
{
    try {
        os::run({.program = m_program, .arguments = {"-k"}});
    } catch (const std::exception& error) {
        std::cerr << "Run `sudo -k` before you start an agent in this terminal: " << error.what() << '\n';
    }
}

int Sudo::run(const std::vector<std::string>& arguments, const std::string& input) const
{
    // Through a channel, which unlike a file cannot be read a second time.
    os::Command command{.program = m_program,
                        .arguments = {"--", os::thisProgram()},
                        .input = input,
                        .keepsInputOpen = true,
                        .output = os::Output::Inherit,
                        .errors = os::Output::Inherit};
    command.arguments.insert(command.arguments.end(), arguments.begin(), arguments.end());
    std::cout.flush();
    return os::run(command).status;
}

} // namespace countersign::setup

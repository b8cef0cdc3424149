#include "Commands.h"

#include <exception>
#include <iostream>

#include <sys/prctl.h>

int main(int argc, char** argv)
{
    // An agent may run as the same user, and must not read an unsealed key from this process.
    prctl(PR_SET_DUMPABLE, 0);
    try {
        countersign::cli::Program program;
        countersign::cli::addSetupCommands(program);
        countersign::cli::addDoctorCommand(program);
        countersign::cli::addOperatorCommands(program);
        countersign::cli::addKeyCommands(program);
        countersign::cli::addOversightCommands(program);
        countersign::cli::addFreezeCommands(program);
        countersign::cli::addRulesCommands(program);
        countersign::cli::addAgentCommands(program);
        countersign::cli::addRunCommand(program);
        return program.run(argc, argv);
    } catch (const std::exception& error) {
        std::cerr << "countersign: " << error.what() << '\n';
        return countersign::cli::exitRefused;
    }
}

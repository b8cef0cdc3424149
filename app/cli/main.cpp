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
        countersign::cli::addAllCommands(program);
        return program.run(argc, argv);
    } catch (const std::exception& error) {
        std::cerr << "countersign: " << error.what() << '\n';
        return countersign::cli::exitRefused;
    }
}

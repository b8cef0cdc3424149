#include "Commands.h"

int main(int argc, char** argv)
{
    countersign::cli::Program program;
    countersign::cli::addSetupCommands(program);
    countersign::cli::addOperatorCommands(program);
    return program.run(argc, argv);
}

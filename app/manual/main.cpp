// Run by the build: writes countersign's manual page and shell completions into the current folder.

#include "../cli/Commands.h"
#include "Formats.h"

#include "os/Files.h"

#include <iostream>

int main()
try {
    using namespace countersign;
    cli::Program program;
    cli::addAllCommands(program);
    const manual::Outline outline = manual::outlineOf(program.root());
    os::writeFile("countersign.1", manual::manualPage(outline), os::publicFile);
    os::writeFile("countersign.bash", manual::bashCompletion(outline), os::publicFile);
    os::writeFile("countersign.fish", manual::fishCompletion(outline), os::publicFile);
    os::writeFile("countersign.zsh", manual::zshCompletion(outline), os::publicFile);
    return 0;
} catch (const std::exception& error) {
    std::cerr << "describe-commands: " << error.what() << '\n';
    return 1;
}

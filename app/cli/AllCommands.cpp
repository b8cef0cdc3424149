#include "AllCommands.h"

namespace countersign::cli {

void addAllCommands(Program& program)
{
    addSetupCommands(program);
    addOperatorCommands(program);
    addKeyCommands(program);
    addOversightCommands(program);
    addFreezeCommands(program);
    addRulesCommands(program);
    addAgentCommands(program);
    addRunCommand(program);
}

} // namespace countersign::cli

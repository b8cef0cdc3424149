#pragma once

#include "operate/Inspect.h"
#include "signing/Decide.h"

/// The commands `freeze` and `unfreeze`. An empty `agent` stands for all. They throw Error and control::ClientError.
namespace countersign::operate {

void printFreezes(control::Client& gate, Format format, std::ostream& out);

void freeze(control::Client& gate, const std::string& agent, const std::string& reason, const signing::Signer& signer,
            std::ostream& out);

/// Lifts the freeze of exactly that agent, or the one of all agents.
void unfreeze(control::Client& gate, const std::string& agent, const std::string& reason, const signing::Signer& signer,
              std::ostream& out);

} // namespace countersign::operate

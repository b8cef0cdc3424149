#include "operate/Freeze.h"

#include "model/FreezeJson.h"
#include "operate/Perform.h"
#include "report/Visible.h"

#include <algorithm>
#include <ostream>

namespace countersign::operate {
namespace {

void performFreezing(control::Client& gate, const model::Deed& deed, const std::string& reason,
                     const signing::Signer& signer, std::ostream& out)
{
    out << report::visible(perform(gate, signAct(gate, deed, reason, signer)).message) << '\n';
}

std::string freezeLine(const model::StandingFreeze& standing)
{
    return report::visible((standing.agent.empty() ? "All agents" : "Agent " + standing.agent) + ", frozen by " +
                           standing.approver + " at " + model::formatTime(standing.since) +
                           (standing.reason.empty() ? "" : ": " + standing.reason));
}

} // namespace

void printFreezes(control::Client& gate, Format format, std::ostream& out)
{
    const auto freezes = gate.freezes().freezes;
    if (format == Format::Json) {
        out << model::dumpJson(freezes, 2) << '\n';
    } else if (freezes.empty()) {
        out << "No agent is frozen.\n";
    } else {
        for (const auto& standing : freezes) {
            out << freezeLine(standing) << '\n';
        }
    }
}

void freeze(control::Client& gate, const std::string& agent, const std::string& reason, const signing::Signer& signer,
            std::ostream& out)
{
    performFreezing(gate, model::Freeze{agent}, reason, signer, out);
    out << "Only reads pass, until: countersign unfreeze" << (agent.empty() ? "" : " --agent " + agent) << '\n';
}

void unfreeze(control::Client& gate, const std::string& agent, const std::string& reason, const signing::Signer& signer,
              std::ostream& out)
{
    const auto freezes = gate.freezes().freezes;
    const auto lifted = std::ranges::find(freezes, agent, &model::StandingFreeze::agent);
    if (lifted == freezes.end()) {
        throw Error((agent.empty() ? "there is no freeze of all agents"
                                   : "agent " + report::visible(agent) + " has no freeze of its own") +
                    "; `countersign freeze --list` shows those that stand");
    }
    out << freezeLine(*lifted) << '\n';
    performFreezing(gate, model::Unfreeze{lifted->id, agent}, reason, signer, out);
}

} // namespace countersign::operate

#include "faults/load/Crowd.h"

#include "faults/load/Agent.h"
#include "faults/load/Approver.h"

namespace countersign::faults {
namespace {

template <typename Actor>
std::jthread setToWork(std::unique_ptr<Actor> actor, Diary& diary)
{
    return std::jthread([worker = std::move(actor), &diary](const std::stop_token& stop) {
        try {
            worker->work(stop);
        } catch (const std::exception& error) {
            diary.complain(std::string("A client could not make sense of an answer: ") + error.what());
        }
    });
}

} // namespace

Crowd::Crowd(const Rig& rig, Dice dice, Diary& diary)
{
    for (int number = 0; number < approvers; ++number) {
        m_approvers.push_back(setToWork(std::make_unique<Approver>(rig.gate, dice.split(), diary), diary));
    }
    for (int number = 0; number < GateProcess::agents; ++number) {
        m_agents.push_back(setToWork(std::make_unique<Agent>(rig.agentUrl(number), dice.split(), diary), diary));
    }
}

Crowd::~Crowd()
{
    for (auto& agent : m_agents) {
        agent.request_stop();
    }
}

} // namespace countersign::faults

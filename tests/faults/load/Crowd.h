#pragma once

#include "faults/load/Dice.h"
#include "faults/load/Testimony.h"
#include "faults/rig/Rig.h"

namespace countersign::faults {

/// Agents and approvers at work, each on a thread of its own, for as long as this lives.
class Crowd {
public:
    static constexpr int approvers = 3;

    Crowd(const Rig& rig, Dice dice, Diary& diary);
    Crowd(const Crowd&) = delete;
    Crowd& operator=(const Crowd&) = delete;
    ~Crowd();

private:
    std::vector<std::jthread> m_approvers;
    /// They finish first, since they may be waiting for a decision.
    std::vector<std::jthread> m_agents;
};

} // namespace countersign::faults

#pragma once

#include "faults/load/Dice.h"
#include "faults/load/Testimony.h"
#include "faults/rig/GateProcess.h"

namespace countersign::faults {

/// Approves, rejects and overlooks requests, replays its old receipts and answers questions, over the control socket.
class Approver {
public:
    Approver(const GateProcess& gate, Dice dice, Diary& diary);

    void work(const std::stop_token& stop);

private:
    void makeRound(control::Client& client);
    void decide(control::Client& client, const model::RequestId& id);
    void replay(control::Client& client, const std::vector<model::RequestSummary>& undecided);
    void answerQuestions(control::Client& client);
    void send(control::Client& client, const control::Decide& call);

    const GateProcess& m_gate;
    Dice m_dice;
    Diary& m_diary;
    std::vector<control::Decide> m_sent;
};

} // namespace countersign::faults

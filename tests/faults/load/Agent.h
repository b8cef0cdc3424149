#pragma once

#include "faults/load/Client.h"
#include "faults/load/Dice.h"

namespace countersign::faults {

/// Sends one thing after another through the gate, whatever happens to it, and notes what it is told.
class Agent {
public:
    Agent(std::string url, Dice dice, Diary& diary);

    void work(const std::stop_token& stop);

private:
    void read();
    void write();
    void change();
    void changeInTransaction();
    void changeInOneMessage();
    void leaveAndResend();
    void submit();
    void changeSchema();
    void ask();

    Client::Statement heldChange(const Mark& mark);
    /// Needs no parameter.
    std::string heldText(const Mark& mark);
    void sendAlone(const Mark& mark, const Client::Statement& statement,
                   Client::Stay stay = Client::Stay::UntilAnswered);
    Told follow(const model::RequestId& id);
    void note(const Mark& mark, Told told);

    Dice m_dice;
    Diary& m_diary;
    Client m_client;
};

} // namespace countersign::faults

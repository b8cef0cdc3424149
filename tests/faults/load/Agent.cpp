#include "faults/load/Agent.h"

#include "faults/rig/Target.h"
#include "model/AgentAnswers.h"

#include <fmt/core.h>

#include <array>

namespace countersign::faults {
namespace {

using namespace std::chrono_literals;
using Stay = Client::Stay;

/// The update has it held, and the new row shows each time that it was committed.
constexpr auto heldLayout = "with turn as (update counters set turns = turns + 1 where id = {} returning id) "
                            "insert into effects select {} from turn";

Told toldBy(const Client::Reply& reply)
{
    if (reply.kind == Client::Reply::Kind::ConnectionLost) {
        return Told::Nothing;
    }
    return reply.isDone() ? Told::Committed : Told::NotCommitted;
}

Client::Statement passedWrite(const Mark& mark)
{
    return {fmt::format("insert into effects values ('{}')", mark)};
}

} // namespace

Agent::Agent(std::string url, Dice dice, Diary& diary)
    : m_dice(dice)
    , m_diary(diary)
    , m_client(std::move(url), diary)
{
}

void Agent::work(const std::stop_token& stop)
{
    struct Habit {
        void (Agent::*act)();
        int weight;
    };
    static constexpr std::array<Habit, 9> habits{{{&Agent::read, 6},
                                                  {&Agent::write, 6},
                                                  {&Agent::change, 8},
                                                  {&Agent::changeInTransaction, 6},
                                                  {&Agent::changeInOneMessage, 2},
                                                  {&Agent::leaveAndResend, 3},
                                                  {&Agent::submit, 4},
                                                  {&Agent::changeSchema, 1},
                                                  {&Agent::ask, 2}}};
    while (!stop.stop_requested()) {
        m_dice.pauseUpTo(60ms);
        if (m_client.connect()) {
            (this->*m_dice.byWeight(habits).act)();
        }
    }
}

void Agent::read()
{
    const auto id = std::to_string(m_dice.between(1, Target::counters));
    const auto reply = m_client.send({"select id from counters where id = $1", id});
    if (reply.isDone() && reply.value != id) {
        m_diary.complain(fmt::format("A read of {} gave '{}'.", id, reply.value));
    }
}

void Agent::write()
{
    const auto mark = newPassedMark();
    sendAlone(mark, passedWrite(mark));
}

void Agent::change()
{
    const auto mark = newHeldMark();
    sendAlone(mark, heldChange(mark));
}

void Agent::changeInTransaction()
{
    std::vector<Mark> marks;
    bool isSound = m_client.send({"BEGIN"}).isDone();
    for (int left = m_dice.between(1, 3); isSound && left > 0; --left) {
        const auto& mark = marks.emplace_back(left == 1 || m_dice.oneIn(3) ? newHeldMark() : newPassedMark());
        isSound = m_client.send(isHeld(mark) ? heldChange(mark) : passedWrite(mark)).isDone();
    }
    auto told = Told::NotCommitted;
    if (isSound && !m_dice.oneIn(6)) {
        told = toldBy(m_client.send({"COMMIT"}, m_dice.oneIn(6) ? Stay::NotAtAll : Stay::UntilAnswered));
    }
    if (m_client.isInTransaction()) {
        m_client.send({"ROLLBACK"});
    }
    for (const auto& mark : marks) {
        note(mark, told);
    }
}

void Agent::changeInOneMessage()
{
    const auto mark = newHeldMark();
    sendAlone(mark, {fmt::format("BEGIN; {}; COMMIT", heldText(mark))});
    if (m_client.isInTransaction()) {
        m_client.send({"ROLLBACK"});
    }
}

void Agent::leaveAndResend()
{
    const auto mark = newHeldMark();
    const auto statement = heldChange(mark);
    sendAlone(mark, statement, Stay::UntilHeld);
    // The second time, an approval that has been used must not serve again.
    for (int left = m_dice.between(1, 2); left > 0; --left) {
        m_dice.pauseUpTo(100ms);
        if (m_client.connect()) {
            sendAlone(mark, statement);
        }
    }
}

void Agent::submit()
{
    const auto mark = newHeldMark();
    const Client::Statement call{"select countersign.submit($1)", heldText(mark)};
    for (int left = m_dice.between(1, 2); left > 0; --left) {
        const auto reply = m_client.send(call);
        if (!reply.isDone()) {
            note(mark, Told::Nothing);
            return;
        }
        const auto id = model::decodeRequestStatus(reply.value).id;
        m_diary.with([&](Testimony& testimony) { testimony.requests.insert(id); });
        note(mark, left == 1 ? follow(id) : Told::Nothing);
    }
}

Told Agent::follow(const model::RequestId& id)
{
    using enum model::RequestState;
    for (int left = m_dice.between(0, 8); left > 0; --left) {
        m_dice.pauseUpTo(100ms);
        const auto reply = m_client.send({"select countersign.request($1)", id});
        const auto state = reply.isDone() ? model::decodeRequestStatus(reply.value).state : InDoubt;
        if (state == InDoubt) {
            break;
        }
        if (model::isFinal(state)) {
            return state == Succeeded ? Told::Committed : Told::NotCommitted;
        }
    }
    return Told::Nothing;
}

void Agent::changeSchema()
{
    const auto mark = newHeldMark();
    sendAlone(mark, {m_dice.oneIn(3) ? fmt::format("create index concurrently {} on indexed (id)", mark)
                                     : fmt::format("alter table widened add column {} int", mark)});
}

void Agent::ask()
{
    const auto reply =
        m_client.send({"select countersign.ask($1)", fmt::format("Is {} a good number?", m_dice.between(0, 999'999))});
    if (reply.isDone()) {
        const auto id = model::decodeQuestion(reply.value).id;
        m_diary.with([&](Testimony& testimony) { testimony.questions.insert(id); });
    }
}

Client::Statement Agent::heldChange(const Mark& mark)
{
    if (m_dice.oneIn(2)) {
        return {heldText(mark)};
    }
    return {fmt::format(heldLayout, m_dice.between(1, Target::counters), "$1::text"), mark};
}

std::string Agent::heldText(const Mark& mark)
{
    return fmt::format(heldLayout, m_dice.between(1, Target::counters), '\'' + mark + '\'');
}

void Agent::sendAlone(const Mark& mark, const Client::Statement& statement, Stay stay)
{
    note(mark, toldBy(m_client.send(statement, stay)));
}

void Agent::note(const Mark& mark, Told told)
{
    m_diary.with([&](Testimony& testimony) {
        testimony.sendings.emplace(mark, told);
        testimony.heldCommits += isHeld(mark) && told == Told::Committed ? 1U : 0U;
    });
}

} // namespace countersign::faults

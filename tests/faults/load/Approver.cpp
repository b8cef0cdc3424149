#include "faults/load/Approver.h"

#include "faults/rig/Sockets.h"
#include "signing/VerifiedAct.h"

namespace countersign::faults {
namespace {

/// One request in 32 is decided by nobody, so that its client times out.
bool isOverlooked(const model::RequestId& id)
{
    return id.starts_with('a');
}

} // namespace

Approver::Approver(const GateProcess& gate, Dice dice, Diary& diary)
    : m_gate(gate)
    , m_dice(dice)
    , m_diary(diary)
{
}

void Approver::work(const std::stop_token& stop)
{
    std::optional<control::Client> client;
    while (!stop.stop_requested()) {
        m_dice.pauseUpTo(std::chrono::milliseconds(80));
        try {
            makeRound(client ? *client : client.emplace(m_gate.site().connect()));
        } catch (const control::ClientError& error) {
            client.reset();
            if (std::string_view(error.what()).find("did not answer") != std::string_view::npos) {
                m_diary.complain(std::string("An approver was left hanging: ") + error.what());
            }
        }
    }
}

void Approver::makeRound(control::Client& client)
{
    const auto undecided = client.pending();
    if (!undecided.empty()) {
        m_diary.with([&](Testimony& testimony) { testimony.lastCreated = undecided.front().created; });
    }
    if (!m_sent.empty() && m_dice.oneIn(4)) {
        replay(client, undecided);
    }
    for (const auto& summary : undecided) {
        if (summary.state == model::RequestState::Pending && !isOverlooked(summary.id)) {
            decide(client, summary.id);
        }
    }
    if (m_dice.oneIn(4)) {
        answerQuestions(client);
    }
}

void Approver::decide(control::Client& client, const model::RequestId& id)
{
    const auto record = client.request(id);
    if (!record || !record->document) {
        m_diary.complain("The gate listed request " + id + " as pending, and then did not have it.");
        return;
    }
    const auto choice = m_dice.oneIn(5)
                            ? signing::Choice{.kind = model::DecisionKind::Reject, .reason = "Not now"}
                            : signing::Choice{.kind = model::DecisionKind::Approve, .confirm = test::Gate::target};
    // A console mostly shares the gate's clock, stepped or not.
    const auto time = m_dice.oneIn(10) ? os::now() : m_gate.now();
    const auto& call = m_sent.emplace_back(control::Decide{
        id, signing::makeReceipt(*record->document, choice, time, signing::signerFor(m_gate.site().key()))});
    m_diary.with([&](Testimony& testimony) { testimony.signedDecisions.insert(call.receipt.decision); });
    if (m_dice.oneIn(10)) {
        // As a console does that dies with the decision on its way.
        sendAll(connectTo(m_gate.site().socket()), control::encode(control::Call{1, call}));
    } else {
        send(client, call);
    }
}

void Approver::replay(control::Client& client, const std::vector<model::RequestSummary>& undecided)
{
    auto call = m_dice.oneIn(2) ? m_sent.back() : m_dice.anyOf(m_sent);
    if (!undecided.empty() && m_dice.oneIn(2)) {
        call.id = m_dice.anyOf(undecided).id;
    }
    m_diary.with([](Testimony& testimony) { ++testimony.replays; });
    send(client, call);
}

void Approver::send(control::Client& client, const control::Decide& call)
{
    if (std::holds_alternative<control::Accepted>(client.decide(call.id, call.receipt))) {
        m_diary.with([&](Testimony& testimony) { testimony.acceptedDecisions.insert(call.receipt.decision); });
    }
}

void Approver::answerQuestions(control::Client& client)
{
    for (const auto& gap : client.gaps()) {
        if (gap.kind != model::GapKind::Question) {
            continue;
        }
        const auto act = signing::makeAct(client.hello().key.fingerprint(), model::AnswerQuestion{gap.id, "Yes"}, "",
                                          m_gate.now(), signing::signerFor(m_gate.site().key()));
        if (std::holds_alternative<control::Performed>(client.perform(act))) {
            m_diary.with([&](Testimony& testimony) {
                if (!testimony.answeredQuestions.insert(gap.id).second) {
                    testimony.complaints.push_back("Question " + gap.id + " was open again after its answer.");
                }
            });
        }
    }
}

} // namespace countersign::faults

#pragma once

#include "gate/queue/Office.h"
#include "oversight/ActDesk.h"
#include "oversight/GapRegister.h"

#include <QString>

namespace countersign::test {

/// An office with a register of gaps and a desk for acts.
struct Overseen {
    Overseen() { start(); }

    void start()
    {
        gaps.emplace(office.openLedger(), office.executor(), office.clock());
        desk.emplace(office.openLedger(), "SHA256:gate", office.executor(), office.clock());
    }

    void restart()
    {
        gaps.reset();
        desk.reset();
        office.restart();
        start();
    }

    [[nodiscard]] model::Receipt sign(model::Deed deed, std::string reason = "Only test data") const
    {
        return signing::makeAct("SHA256:gate", std::move(deed), std::move(reason), office.now,
                                signing::signerFor(office.alice));
    }

    /// "accepted", or the name of the refusal's cause. An admitted dismissal is carried out.
    QString perform(const model::Receipt& receipt, const oversight::ActDesk::Objection& objection = {})
    {
        std::string answer;
        desk->admit(receipt, office.approvers, objection, [&](const signing::ActVerification& result) {
            const auto* act = std::get_if<signing::VerifiedAct>(&result);
            answer = act != nullptr ? "accepted" : nameOf(std::get<signing::Refusal>(result).cause);
            if (act != nullptr && std::holds_alternative<model::DismissGap>(act->act().deed)) {
                gaps->dismiss(*act);
            }
        });
        office.settle();
        return QString::fromStdString(answer);
    }

    template <typename Event>
    [[nodiscard]] std::vector<Event> recorded()
    {
        office.settle();
        std::vector<Event> events;
        for (const auto& entry : ledger::Reader(office.ledgerFile()).entries(0, 100'000)) {
            if (const auto* event = std::get_if<Event>(&entry.event)) {
                events.push_back(*event);
            }
        }
        return events;
    }

    Office office;
    std::optional<oversight::GapRegister> gaps;
    std::optional<oversight::ActDesk> desk;
};

} // namespace countersign::test

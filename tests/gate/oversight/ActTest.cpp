#include "gate/oversight/Overseen.h"
#include "ledger/Verify.h"
#include "model/Encoding.h"
#include "signing/SshSignature.h"
#include "support/Registry.h"

namespace countersign::test {

class ActTest : public QObject {
    Q_OBJECT

    static model::SaveRules saving() { return {"app", "[tables.\"public.t\"]\r\n\xFF", "00", "k3v9x2m7q4td8rwa"}; }

    static model::Receipt resigned(const Overseen& gate, model::Receipt receipt, std::string_view from,
                                   std::string_view to)
    {
        receipt.decision.replace(receipt.decision.find(from), from.size(), to);
        return {receipt.decision, signing::signMessage(gate.office.alice, receipt.decision)};
    }

    /// What verification says once the event has been added to a sound chain.
    static QString faultWith(Overseen& gate, ledger::Event event)
    {
        gate.office.openLedger().append(std::move(event));
        gate.office.settle();
        return QString::fromStdString(ledger::verify(gate.office.ledgerFile()).fault.value_or(ledger::Fault()).message);
    }

private slots:
    void carriesItsDeedExactly()
    {
        const Overseen gate;
        const auto verified =
            signing::verifyAct(gate.sign(saving()), "SHA256:gate", gate.office.approvers, gate.office.now);
        const auto& act = std::get<signing::VerifiedAct>(verified);
        QVERIFY(act.act().deed == model::Deed(saving()));
        QVERIFY(act.approver() == "alice" && act.act().reason == "Only test data");
    }

    void worksOnceAlsoAcrossRestarts()
    {
        Overseen gate;
        const auto receipt = gate.sign(saving());
        QCOMPARE(gate.perform(receipt), "accepted");
        QCOMPARE(gate.perform(receipt), "replayed");
        gate.restart();
        QCOMPARE(gate.perform(receipt), "replayed");
        QCOMPARE(gate.perform(gate.sign(saving())), "accepted");
        QCOMPARE(gate.recorded<ledger::ActRefused>().size(), 2U);
        const auto verification = ledger::verify(gate.office.ledgerFile());
        QVERIFY(!verification.fault);
        QCOMPARE(verification.receipts, 2);
    }

    void isRefusedForEachFlaw()
    {
        using namespace std::chrono_literals;
        Overseen gate;
        const auto alice = signing::signerFor(gate.office.alice);
        const auto stranger = signing::signerFor(signing::SigningKey::generate());
        const os::Time now = gate.office.now;
        const auto sound = gate.sign(saving());
        QCOMPARE(gate.perform({sound.decision + " ", sound.signature}), "forged");
        QCOMPARE(gate.perform(signing::makeAct("SHA256:gate", saving(), "", now, stranger)), "unenrolled");
        QCOMPARE(gate.perform(signing::makeAct("SHA256:other", saving(), "", now, alice)), "other_gate");
        QCOMPARE(gate.perform(signing::makeAct("SHA256:gate", saving(), "", now - 15min, alice)), "expired");
        QCOMPARE(gate.perform(signing::makeAct("SHA256:gate", saving(), "", now + 2min, alice)), "future_dated");
        QCOMPARE(gate.perform(gate.sign(model::DismissGap{"g"}, " \n")), "missing_reason");
        QCOMPARE(gate.perform(resigned(gate, sound, "{", R"({"only_if": 1,)")), "malformed");
        QCOMPARE(gate.perform(resigned(gate, sound, "save_rules", "do_magic")), "malformed");
        QCOMPARE(gate.perform(resigned(gate, sound, model::decodeAct(sound.decision).nonce, "")), "malformed");
        QCOMPARE(gate.perform(sound, [](const auto&) { return signing::Refusal{signing::RefusalCause::Stale}; }),
                 "stale");
        QVERIFY(gate.recorded<ledger::ActAccepted>().empty());
    }

    void neverPassesForADecisionNorTheReverse()
    {
        Overseen gate;
        const auto id = gate.office.hold().id;
        QCOMPARE(gate.perform(gate.office.approval(id, gate.office.alice)), "malformed");
        QVERIFY(gate.office.decide(id, gate.sign(model::SaveRules{.target = "app", .request = id})) == "malformed");
    }

    void isNotCarriedOutUnrecorded()
    {
        Overseen gate;
        gate.office.breakLedger("act_accepted");
        QCOMPARE(gate.perform(gate.sign(saving())), "not_recorded");
    }

    void theAuditFindsAnAlteredAct()
    {
        Overseen gate;
        auto receipt = gate.sign(saving());
        const auto nonce = model::decodeAct(receipt.decision).nonce;
        receipt.decision += ' ';
        const ledger::ActAccepted event{nonce, {"alice", gate.office.alice.publicKey().toOpenSsh(), receipt}};
        QVERIFY(faultWith(gate, event).contains("signature is not valid"));
    }

    void theAuditFindsAnActUsedTwice()
    {
        Overseen gate;
        gate.perform(gate.sign(saving()));
        QVERIFY(faultWith(gate, gate.recorded<ledger::ActAccepted>().at(0)).contains("used before"));
    }

    void theAuditFindsAnUnsignedDismissal()
    {
        Overseen gate;
        QVERIFY(faultWith(gate, ledger::GapClosed{"g", model::GapClosure::Dismissed, "alice"})
                    .contains("without a signed"));
    }

    void theAuditFindsAnAlteredAnswer()
    {
        Overseen gate;
        QCOMPARE(gate.perform(gate.sign(model::AnswerQuestion{"g", " "})), "malformed");
        QCOMPARE(gate.perform(gate.sign(model::AnswerQuestion{"g", "No"})), "accepted");
        QVERIFY(faultWith(gate, ledger::GapClosed{"g", model::GapClosure::Answered, "alice", "Yes"})
                    .contains("no one signed"));
    }
};

COUNTERSIGN_TEST(ActTest)

} // namespace countersign::test

#include "ActTest.moc"

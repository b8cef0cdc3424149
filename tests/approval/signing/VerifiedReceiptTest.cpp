#include "signing/VerifiedReceipt.h"
#include "approval/Examples.h"
#include "model/ApprovalRules.h"
#include "model/Encoding.h"
#include "signing/Decide.h"
#include "signing/SshSignature.h"
#include "support/Registry.h"

namespace countersign::signing {

using namespace std::chrono_literals;

class VerifiedReceiptTest : public QObject {
    Q_OBJECT

    model::Receipt sign(const std::string& decision) const { return {decision, signMessage(m_key, decision)}; }

    Verification verify(const model::Receipt& receipt) const
    {
        return verifyReceipt(receipt, {model::encode(m_request), "SHA256:gate", m_approvers, m_now, 1h});
    }

    QString resultOf(const model::Receipt& receipt) const
    {
        const Verification verification = verify(receipt);
        const auto* refusal = std::get_if<Refusal>(&verification);
        return refusal != nullptr ? std::string(nameOf(refusal->cause)).c_str() : "verified";
    }

    QString result() const { return resultOf(sign(model::encode(m_decision))); }

    void decideAfresh()
    {
        m_decision = decisionOn(model::encode(m_request), {model::DecisionKind::Approve, "app", 140}, m_now);
    }

    const SigningKey m_key = SigningKey::generate();
    Approvers m_approvers;
    model::Request m_request;
    model::Decision m_decision;
    os::Time m_now;

private slots:
    void init()
    {
        m_approvers = {{"bob", SigningKey::generate().publicKey()}, {"alice", m_key.publicKey()}};
        m_request = test::exampleRequest();
        m_now = test::exampleTime;
        decideAfresh();
    }

    void acceptsAGenuineReceipt()
    {
        const auto verified = std::get<VerifiedReceipt>(verify(sign(model::encode(m_decision))));
        COMPARE_TEXT(verified.approver(), "alice");
        QVERIFY(verified.approves());
        QVERIFY(verified.request() == m_request);
        QVERIFY(verified.decision() == m_decision);
        QVERIFY(verified.expires() == m_now + 1h);
    }

    void refusesWhatWasNotSigned()
    {
        const model::Receipt genuine = sign(model::encode(m_decision));
        QCOMPARE(resultOf({test::replaced(genuine.decision, ": 140", ": 999"), genuine.signature}), "forged");
        QCOMPARE(resultOf({genuine.decision, ""}), "forged");
        QCOMPARE(resultOf(sign("{}")), "malformed");
    }

    void refusesAKeyThatIsNotEnrolledNow()
    {
        m_approvers.back().validBefore = m_now - 1s;
        QCOMPARE(result(), "unenrolled");
        m_approvers.pop_back();
        QCOMPARE(result(), "unenrolled");
    }

    void refusesAnotherSubject()
    {
        m_request.statements[0].parameters[0] = "9";
        QCOMPARE(result(), "hash_mismatch");
        m_request.id = "another";
        QCOMPARE(result(), "other_request");
        m_request.gate = "SHA256:another";
        decideAfresh();
        QCOMPARE(result(), "other_gate");
    }

    void refusesOutsideItsTime()
    {
        m_now = m_decision.time + 1h - 1s;
        QCOMPARE(result(), "verified");
        m_now = m_decision.time + 1h;
        QCOMPARE(result(), "expired");
        m_now = m_decision.time - 61s;
        QCOMPARE(result(), "future_dated");
        m_now = m_request.expires + 1s;
        decideAfresh();
        QCOMPARE(result(), "expired");
    }

    void demandsTheTargetsName()
    {
        m_decision.confirm = "";
        QCOMPARE(result(), "missing_confirmation");

        m_request.statementClass = model::StatementClass::Schema;
        decideAfresh();
        m_decision.confirm = "";
        QCOMPARE(result(), "verified");
        m_decision.confirm = "staging";
        QCOMPARE(result(), "missing_confirmation");
    }

    void demandsAReasonToOverrideTheRules()
    {
        m_request.evidence.access.verdict = model::Verdict::Violated;
        decideAfresh();
        m_decision.reason = " \n";
        QCOMPARE(result(), "missing_reason");
        m_decision.reason = "the rules are out of date";
        QCOMPARE(result(), "verified");
    }

    void refusesACapThatCannotBeEnforced()
    {
        m_request.runsAlone = true;
        decideAfresh();
        QCOMPARE(result(), "unenforceable_cap");
        m_decision.maxRows = 0;
        QCOMPARE(result(), "unenforceable_cap");
        m_decision.maxRows = model::proposedRowCap(m_request);
        QCOMPARE(result(), "verified");
    }

    void refusesANegativeCap()
    {
        m_decision.maxRows = -1;
        QCOMPARE(result(), "negative_cap");
    }

    void aRejectionNeedsNoConfirmation()
    {
        const auto receipt = makeReceipt(model::encode(m_request), {.reason = "no"}, m_now, signerFor(m_key));
        QVERIFY(!std::get<VerifiedReceipt>(verify(receipt)).approves());
    }
};

COUNTERSIGN_TEST(VerifiedReceiptTest)

} // namespace countersign::signing

#include "VerifiedReceiptTest.moc"

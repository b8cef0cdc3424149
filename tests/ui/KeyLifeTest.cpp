#include "Deployment.h"
#include "keychain/Keychain.h"
#include "ledger/Verify.h"
#include "signing/KeyChanges.h"

using namespace countersign;

/// The steps share one keychain and one real gate, and run in order.
class KeyLifeTest : public QObject {
    Q_OBJECT

    static constexpr const char* secondPassphrase = "a second long passphrase";

    static signing::SealedKey storedKey() { return std::get<signing::SealedKey>(keychain::loadKeyAndWait()); }

    std::vector<std::string> keysOf(const std::string& name) const
    {
        return signing::revocationOf(name, m_site->gate.connect().hello().approvers).keys;
    }

    /// Empty where the gate carries it out.
    std::string refusalOf(const model::Deed& deed, const signing::SigningKey& key) const
    {
        auto gate = m_site->gate.connect();
        const auto result = gate.perform(
            signing::makeAct(gate.hello().key.fingerprint(), deed, "why", os::now(), signing::signerFor(key)));
        const auto* refusal = std::get_if<signing::Refusal>(&result);
        return refusal != nullptr ? refusal->message : "";
    }

    control::DecideResult approveWith(const test::HeldRequest& held, const signing::SigningKey& key) const
    {
        const signing::Choice choice{.kind = model::DecisionKind::Approve, .confirm = "app"};
        return m_site->gate.connect().decide(
            held.id, signing::makeReceipt(held.document, choice, os::now(), signing::signerFor(key)));
    }

    /// Empty where the key is unlocked.
    QString problemUnlocking(test::Console& console, const char* passphrase)
    {
        std::optional<QString> problem;
        console.keys().unlock(passphrase, this, [&problem](const auto& why) { problem = why.value_or(""); });
        test::waitUntil("the unlocking", [&problem] { return problem.has_value(); });
        return problem.value_or("");
    }

    std::optional<test::Deployment> m_site;

private slots:
    void initTestCase()
    {
        m_site.emplace(test::GateOptions{.approvals = 2});
        test::Console console(m_site->gate.socket());
        console.createKey();
        m_site->gate.enrol("bob", storedKey().publicKey());
    }

    void cleanupTestCase() { m_site.reset(); }

    void changesThePassphrase()
    {
        const auto before = storedKey();
        test::Console console(m_site->gate.socket());
        console.open(test::Console::Key);
        console.click("changePassphrase");
        console.type("passphrase", "not the passphrase");
        console.type("newPassphrase", secondPassphrase);
        console.type("repeatPassphrase", secondPassphrase);
        console.click("changeKey");
        EVENTUALLY(console.text("keyChangeStatus").contains("not this key's passphrase"));
        test::photograph(console.widget("keyChangeDialog"), "key-passphrase");
        QCOMPARE(storedKey().encode(), before.encode());

        console.type("passphrase", test::passphrase);
        console.click("changeKey");
        EVENTUALLY(!console.shows("keyChangeDialog"));
        QVERIFY(storedKey().publicKey() == before.publicKey());
        QVERIFY(storedKey().unseal(secondPassphrase));
    }

    void aRotatedKeyIsStillOneApprover()
    {
        const auto oldKey = storedKey().unseal(secondPassphrase).value();
        os::Process psql(m_site->psql("delete from notes where id = 1"));
        const auto held = m_site->gate.nextPending();
        QVERIFY(std::holds_alternative<control::Accepted>(approveWith(held, oldKey)));

        test::Console console(m_site->gate.socket());
        console.open(test::Console::Key);
        console.click("rotateKey");
        console.type("passphrase", secondPassphrase);
        test::photograph(console.widget("keyChangeDialog"), "key-rotate");
        console.click("changeKey");
        EVENTUALLY(!console.shows("keyChangeDialog"));
        const auto newKey = storedKey().unseal(secondPassphrase).value();
        QVERIFY(newKey.publicKey() != oldKey.publicKey());
        QVERIFY(std::holds_alternative<keychain::NoKey>(keychain::loadSuccessorAndWait()));

        QCOMPARE(std::get<signing::Refusal>(approveWith(held, oldKey)).cause, signing::RefusalCause::Unenrolled);
        QCOMPARE(std::get<control::Accepted>(approveWith(held, newKey)).summary.state, model::RequestState::Pending);
        m_site->gate.approve(held);
        m_site->gate.awaitState(held.id, model::RequestState::Succeeded);

        m_site->gate.restart();
        QCOMPARE(keysOf("bob"), std::vector{newKey.publicKey().toOpenSsh()});
    }

    void finishesAnInterruptedRotation()
    {
        auto gate = m_site->gate.connect();
        const auto rotation =
            signing::makeRotation(storedKey(), secondPassphrase, gate.hello().key.fingerprint(), os::now()).value();
        QVERIFY(!keychain::storeSuccessorAndWait(rotation.successor));
        VERIFY_CONTAINS(refusalOf(model::decodeAct(rotation.act.decision).deed, m_site->gate.key()).c_str(),
                        "has not signed for this rotation");
        QVERIFY(std::holds_alternative<control::Performed>(gate.perform(rotation.act)));

        test::Console console(m_site->gate.socket());
        console.open(test::Console::Key);
        console.click("rotateKey");
        console.click("changeKey");
        EVENTUALLY(!console.shows("keyChangeDialog"));
        QCOMPARE(storedKey().encode(), rotation.successor.encode());
        EVENTUALLY(console.text("enrolment").contains("as bob"));
        test::photograph(console.window(), "key-approvers");
    }

    void anOpenConsoleWaitsForARotationToReachTheKeychain()
    {
        test::Console console(m_site->gate.socket());
        EVENTUALLY_EQUAL(console.text("keyStatus"), "Key locked");
        auto gate = m_site->gate.connect();
        const auto rotation =
            signing::makeRotation(storedKey(), secondPassphrase, gate.hello().key.fingerprint(), os::now()).value();
        QVERIFY(!keychain::storeSuccessorAndWait(rotation.successor));
        QVERIFY(std::holds_alternative<control::Performed>(gate.perform(rotation.act)));
        EVENTUALLY_EQUAL(console.text("keyStatus"), "Key not enrolled");
        // Reads take turns, so the console's own have been made after these two.
        QVERIFY(console.keys().publicKey() == storedKey().publicKey());
        QVERIFY(storedKey().publicKey() != rotation.successor.publicKey());

        QVERIFY(!keychain::replaceKeyAndWait(rotation.successor));
        EVENTUALLY_EQUAL(console.text("keyStatus"), "Key locked");
        QVERIFY(console.keys().publicKey() == rotation.successor.publicKey());
    }

    void theCommandsChangeTheKeyOfAnOpenConsole()
    {
        test::Console console(m_site->gate.socket());
        EVENTUALLY_EQUAL(console.text("keyStatus"), "Key locked");
        const auto before = storedKey().publicKey();
        const std::string answers = std::string(secondPassphrase) + '\n' + test::passphrase + '\n';
        VERIFY_CONTAINS(m_site->gate.countersign({"key", "passphrase"}, answers).output.c_str(), "was changed");
        VERIFY_CONTAINS(problemUnlocking(console, secondPassphrase), "not this key's passphrase");
        QCOMPARE(problemUnlocking(console, test::passphrase), "");

        const auto rotated = m_site->gate.countersign({"key", "rotate"}, std::string(test::passphrase) + '\n');
        VERIFY_CONTAINS(rotated.output.c_str(), storedKey().publicKey().fingerprint().c_str());
        QVERIFY(storedKey().publicKey() != before);
        QCOMPARE(keysOf("bob"), std::vector{storedKey().publicKey().toOpenSsh()});
        EVENTUALLY_EQUAL(console.text("keyStatus"), "Key locked");
        QVERIFY(!console.keys().signingKey());
        console.click("freeze");
        console.type("reason", "A drill");
        console.sign();
        QVERIFY(console.keys().publicKey() == storedKey().publicKey());
    }

    void theCommandRevokes()
    {
        m_site->gate.enrol("carol", signing::SigningKey::generate().publicKey());
        const auto revoked =
            m_site->gate.countersign({"key", "revoke", "carol", "--ssh-key", m_site->gate.sshKeyFile()});
        VERIFY_CONTAINS(revoked.output.c_str(), "carol can no longer sign");
        QVERIFY(keysOf("carol").empty());
    }

    void revokesAnApproverForGood()
    {
        test::Console console(m_site->gate.socket(), m_site->gate.key());
        console.open(test::Console::Key);
        console.select(2, "approvers");
        console.click("revokeApprover");
        console.type("reason", "Lost laptop");
        test::photograph(console.widget("decisionDialog"), "key-revoke");
        console.sign();
        EVENTUALLY_EQUAL(console.view("approvers").model()->rowCount(), 2);

        m_site->gate.reload();
        m_site->gate.restart();
        QVERIFY(keysOf("bob").empty());
        VERIFY_CONTAINS(refusalOf(model::RevokeApprover{"alice", keysOf("alice")}, m_site->gate.key()).c_str(),
                        "last approver");
        VERIFY_CONTAINS(refusalOf(model::RevokeApprover{"bob"}, m_site->gate.key()).c_str(), "No approver");
    }

    void oldReceiptsStillVerify()
    {
        const auto verification = ledger::verify(m_site->gate.ledger());
        QVERIFY2(!verification.fault, verification.fault.value_or(ledger::Fault{}).message.c_str());
        // Three approvals, four rotations, a freeze and two revocations.
        QCOMPARE(verification.receipts, 10);
    }
};

COUNTERSIGN_TEST(KeyLifeTest)
#include "KeyLifeTest.moc"

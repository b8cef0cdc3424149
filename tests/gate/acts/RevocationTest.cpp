#include "gate/acts/Acting.h"
#include "signing/KeyChanges.h"
#include "signing/SshSignature.h"
#include "support/Postgres.h"
#include "support/Registry.h"

namespace countersign::test {

class RevocationTest : public QObject {
    Q_OBJECT

    static signing::SigningKey rotate(const Gate& gate, const signing::SigningKey& key)
    {
        auto client = gate.connect();
        auto next = signing::SigningKey::generate();
        const std::string claim = client.hello().key.fingerprint() + '\n' + key.publicKey().toOpenSsh() + '\n';
        const model::RotateKey deed{next.publicKey().toOpenSsh(),
                                    signing::signMessage(next, claim, "countersign-rotation")};
        if (!std::holds_alternative<control::Performed>(client.perform(signAct(gate, deed, key)))) {
            throw std::runtime_error("the gate refused the rotation");
        }
        return next;
    }

    /// Empty where the gate carries it out.
    static std::string refusalOf(const Gate& gate, const model::RevokeApprover& revocation)
    {
        const auto result = gate.connect().perform(signAct(gate, revocation, gate.key()));
        const auto* refusal = std::get_if<signing::Refusal>(&result);
        return refusal != nullptr ? refusal->message : "";
    }

private slots:
    void reachesTheHeirsOfItsKeys()
    {
        const Database database(Database::Content::Empty);
        Gate gate(database.url());
        const auto first = signing::SigningKey::generate();
        gate.enrol("bob", first.publicKey());
        gate.enrol("bob", signing::SigningKey::generate().publicKey());
        const auto revocation = signing::revocationOf("bob", gate.connect().hello().approvers);
        const auto second = rotate(gate, first);
        const auto third = rotate(gate, second);

        QCOMPARE(refusalOf(gate, revocation), "");
        const std::set<std::string> remaining{"alice"};
        QVERIFY(approverNames(gate) == remaining);

        gate.enrol("bob", second.publicKey());
        gate.enrol("bob", third.publicKey());
        QVERIFY(approverNames(gate) == remaining);
        gate.restart();
        QVERIFY(approverNames(gate) == remaining);
    }

    void mustReachAllOfTheApproversKeysAndNoOthers()
    {
        const Database database(Database::Content::Empty);
        Gate gate(database.url());
        const auto bob = signing::SigningKey::generate();
        const auto carol = signing::SigningKey::generate();
        gate.enrol("bob", bob.publicKey());
        gate.enrol("carol", carol.publicKey());
        rotate(gate, carol);
        const std::string bobs = bob.publicKey().toOpenSsh();

        QVERIFY(refusalOf(gate, {"bob", {bobs, carol.publicKey().toOpenSsh()}}).ends_with("Revoke them again."));
        gate.enrol("bob", signing::SigningKey::generate().publicKey());
        QVERIFY(refusalOf(gate, {"bob", {bobs}}).ends_with("Revoke them again."));
        QCOMPARE(approverNames(gate).size(), 3U);
    }
};

COUNTERSIGN_TEST(RevocationTest)

} // namespace countersign::test

#include "RevocationTest.moc"

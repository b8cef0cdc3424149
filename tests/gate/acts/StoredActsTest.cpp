#include "gate/acts/Acting.h"
#include "ledger/Ledger.h"
#include "os/Files.h"
#include "signing/KeyChanges.h"
#include "support/Postgres.h"
#include "support/Registry.h"

namespace countersign::test {

/// What the real gate makes of the acts that it finds in its ledger.
class StoredActsTest : public QObject {
    Q_OBJECT

public:
    enum class Flaw { None, AlteredText, AnothersSignature, UnenrolledSigner, OtherGate };
    Q_ENUM(Flaw)

private:
    std::optional<Database> m_database;
    std::optional<Gate> m_gate;

    static void addFlaws()
    {
        QTest::addColumn<Flaw>("flaw");
        QTest::newRow("sound") << Flaw::None;
        QTest::newRow("altered text") << Flaw::AlteredText;
        QTest::newRow("another's signature") << Flaw::AnothersSignature;
        QTest::newRow("unenrolled signer") << Flaw::UnenrolledSigner;
        QTest::newRow("other gate") << Flaw::OtherGate;
    }

    /// Adds an act in Alice's name to the ledger while the gate is down.
    void restartWith(const model::Deed& deed, Flaw flaw)
    {
        const auto stranger = signing::SigningKey::generate();
        const auto& named = flaw == Flaw::UnenrolledSigner ? stranger : m_gate->key();
        const auto& signer = flaw == Flaw::AnothersSignature ? stranger : named;
        auto receipt = flaw == Flaw::OtherGate
                           ? signing::makeAct("SHA256:other", deed, "", os::now(), signing::signerFor(signer))
                           : signAct(*m_gate, deed, signer);
        if (flaw == Flaw::AlteredText) {
            receipt.decision += ' ';
        }
        m_gate->stop();
        ledger::Ledger(m_gate->ledger())
            .append(ledger::ActAccepted{model::decodeAct(receipt.decision).nonce,
                                        {Gate::approver, named.publicKey().toOpenSsh(), receipt}});
        m_gate->start();
    }

    [[nodiscard]] std::vector<model::StandingFreeze> freezes() const { return m_gate->connect().freezes().freezes; }

    [[nodiscard]] bool isEnrolled(const signing::SigningKey& key) const
    {
        return std::ranges::count(m_gate->connect().hello().approvers, key.publicKey(), &signing::Approver::key) > 0;
    }

private slots:
    void initTestCase() { m_database.emplace(Database::Content::Empty); }
    void init() { m_gate.emplace(m_database->url()); }
    void cleanup() { m_gate.reset(); }
    void cleanupTestCase() { m_database.reset(); }

    void onlyASoundLiftingLifts_data() { addFlaws(); }
    void onlyASoundLiftingLifts()
    {
        QFETCH(const Flaw, flaw);
        m_gate->connect().perform(signAct(*m_gate, model::Freeze{}, m_gate->key()));
        restartWith(model::Unfreeze{freezes().at(0).id}, flaw);
        QCOMPARE(freezes().empty(), flaw == Flaw::None);
    }

    void onlyASoundRotationEnrols_data() { addFlaws(); }
    void onlyASoundRotationEnrols()
    {
        QFETCH(const Flaw, flaw);
        const auto successor = signing::SigningKey::generate();
        restartWith(model::RotateKey{successor.publicKey().toOpenSsh()}, flaw);
        QCOMPARE(isEnrolled(successor), flaw == Flaw::None);
        QCOMPARE(isEnrolled(m_gate->key()), flaw != Flaw::None);
    }

    void aDamagedFreezeStands()
    {
        restartWith(model::Freeze{}, Flaw::AlteredText);
        QCOMPARE(freezes().size(), 1U);
    }

    void aDamagedRevocationStands()
    {
        const auto bob = signing::SigningKey::generate();
        m_gate->enrol("bob", bob.publicKey());
        restartWith(signing::revocationOf("bob", m_gate->connect().hello().approvers), Flaw::AlteredText);
        QVERIFY(!isEnrolled(bob));
    }

    void aLiftingOutlastsItsSignersEnrolment()
    {
        const std::string withoutBob = os::readFile(m_gate->approversFile());
        const auto bob = signing::SigningKey::generate();
        m_gate->enrol("bob", bob.publicKey());
        m_gate->connect().perform(signAct(*m_gate, model::Freeze{}, bob));
        m_gate->connect().perform(signAct(*m_gate, model::Unfreeze{freezes().at(0).id}, bob));
        os::writeFile(m_gate->approversFile(), withoutBob);
        m_gate->reload();
        m_gate->restart();
        QVERIFY(!isEnrolled(bob));
        QVERIFY(freezes().empty());
    }
};

COUNTERSIGN_TEST(StoredActsTest)

} // namespace countersign::test

#include "StoredActsTest.moc"

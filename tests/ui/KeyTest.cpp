#include "Scene.h"
#include "keychain/Keychain.h"

#include <QClipboard>
#include <QGuiApplication>

using namespace countersign;

/// The steps share one keychain, and run in order.
class KeyTest : public QObject {
    Q_OBJECT

private slots:
    void keepsADemoKeyOutOfTheKeychain();
    void refusesWeakOrMistypedPassphrases();
    void createsAKeyAndShowsHowToEnrolIt();
    void signsOnlyAfterThePassphrase();

private:
    test::ScriptedGate m_gate;
};

void KeyTest::keepsADemoKeyOutOfTheKeychain()
{
    test::Console console(m_gate.socket(), m_gate.key());
    QCOMPARE(console.text("keyStatus"), "Demo key");
    console.open(test::Console::Key);
    QCOMPARE(console.text("keyTitle"), "Demo key");
    QVERIFY(std::holds_alternative<keychain::NoKey>(keychain::loadKeyAndWait()));
    test::photograph(console.window(), "key-demo");
}

void KeyTest::refusesWeakOrMistypedPassphrases()
{
    test::Console console(m_gate.socket());
    console.type("newPassphrase", "abc");
    console.click("createKey");
    QCOMPARE(console.text("createKeyProblem").toStdString(), signing::passphraseWeakness("abc").value());
    console.type("newPassphrase", test::passphrase);
    console.click("createKey");
    VERIFY_CONTAINS(console.text("createKeyProblem"), "differ");
    QVERIFY(std::holds_alternative<keychain::NoKey>(keychain::loadKeyAndWait()));
    test::photograph(console.window(), "key-create");
}

void KeyTest::createsAKeyAndShowsHowToEnrolIt()
{
    test::Console console(m_gate.socket());
    console.createKey();
    const auto sealed = std::get<signing::SealedKey>(keychain::loadKeyAndWait());
    QVERIFY(sealed.unseal(test::passphrase));
    QCOMPARE(console.text("keyStatus"), "Key not enrolled");
    VERIFY_CONTAINS(console.text("enrolCommand"), ("'" + sealed.publicKey().toOpenSsh() + "'").c_str());
    test::photograph(console.window(), "key-enrol");

    console.click("enrolLineCopy");
    m_gate.approvers() = signing::parseAllowedSigners(QGuiApplication::clipboard()->text().toStdString());
    EVENTUALLY_EQUAL(console.text("keyStatus"), "Key locked");
    VERIFY_CONTAINS(console.text("enrolment"), "Enrolled");
    QVERIFY(!console.shows("enrolCommand"));
}

void KeyTest::signsOnlyAfterThePassphrase()
{
    const auto id = m_gate.hold(test::cascadingDelete());
    test::Console console(m_gate.socket());
    console.click("approve");
    console.type("confirm", "app");
    QVERIFY(!console.widget("sign").isEnabled());
    console.type("passphrase", "not the passphrase");
    console.click("sign");
    QCOMPARE(console.text("decisionStatus"), "Unlocking your key…");
    EVENTUALLY(console.text("decisionStatus").contains("not this key's passphrase"));
    QVERIFY(m_gate.record(id).receipts.empty());
    test::photograph(console.widget("decisionDialog"), "approve-passphrase");

    console.sign();
    QCOMPARE(m_gate.record(id).receipts.size(), 1U);
    QCOMPARE(console.text("keyStatus"), "Key unlocked");
    console.open(test::Console::Key);
    test::photograph(console.window(), "key-enrolled");
    console.click("lockKey");
    QCOMPARE(console.text("keyStatus"), "Key locked");
}

COUNTERSIGN_TEST(KeyTest)
#include "KeyTest.moc"

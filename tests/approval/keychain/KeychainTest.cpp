#include "keychain/Keychain.h"
#include "support/Keyring.h"
#include "support/Registry.h"

namespace countersign::keychain {

class KeychainTest : public QObject {
    Q_OBJECT

    static signing::SealedKey newKey()
    {
        return signing::SealedKey::seal(signing::SigningKey::generate(), "passphrase");
    }

    test::Keyring& m_keyring = test::Keyring::forThisProcess(test::Keyring::Service::Absent);
    const signing::SealedKey m_key = newKey();

private slots:
    void withNoKeychainItSaysSoAndWritesNothing()
    {
        m_keyring.stop();
        QCOMPARE(std::get<Failure>(loadKeyAndWait()).cause, Failure::Cause::NoKeychain);
        QCOMPARE(storeKeyAndWait(m_key).value().cause, Failure::Cause::NoKeychain);
        QVERIFY(std::filesystem::is_empty(m_keyring.home()));
    }

    void anEmptyKeychainHasNoKey()
    {
        m_keyring.reset();
        QVERIFY(std::holds_alternative<NoKey>(loadKeyAndWait()));
    }

    void neverReplacesAKey()
    {
        m_keyring.reset();
        QVERIFY(!storeKeyAndWait(m_key));
        QCOMPARE(storeKeyAndWait(newKey()).value().cause, Failure::Cause::KeyExists);
        QVERIFY(std::get<signing::SealedKey>(loadKeyAndWait()).encode() == m_key.encode());
    }

    void aDestroyedContextIsNotCalled()
    {
        m_keyring.reset();
        bool isCalled = false;
        {
            QObject context;
            loadKey(&context, [&](const Lookup&) { isCalled = true; });
        }
        QVERIFY(std::holds_alternative<NoKey>(loadKeyAndWait()));
        QVERIFY(!isCalled);
    }
};

COUNTERSIGN_TEST(KeychainTest)

} // namespace countersign::keychain

#include "KeychainTest.moc"

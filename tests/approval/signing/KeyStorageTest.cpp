#include "approval/Examples.h"
#include "os/Files.h"
#include "os/TemporaryDirectory.h"
#include "signing/Digest.h"
#include "signing/GateKey.h"
#include "signing/SealedKey.h"
#include "support/Registry.h"

#include <QRegularExpression>

namespace countersign::signing {

class KeyStorageTest : public QObject {
    Q_OBJECT

private slots:
    void onlyThePassphraseUnseals()
    {
        const SigningKey key = SigningKey::generate();
        const std::string text = SealedKey::seal(key, "correct horse").encode();
        const SealedKey sealed = SealedKey::decode(text);
        QVERIFY(sealed.publicKey() == key.publicKey());
        QVERIFY(sealed.unseal("correct horse").value().signRaw("x") == key.signRaw("x"));
        QVERIFY(!sealed.unseal("correct house"));

        const QByteArray blob = QByteArray::fromBase64(QByteArray::fromStdString(text).split(' ').last());
        QVERIFY(!blob.contains(QByteArrayView(key.seed().data(), SigningKey::seedSize)));
        QVERIFY_THROWS_EXCEPTION(Error, SealedKey::decode(text.substr(0, text.size() - 8)));
        QVERIFY(
            test::messageOf<Error>([&] { SealedKey::decode(test::replaced(text, " 1 ", " 2 ")); }).contains("newer"));
    }

    void aShortPassphraseIsRefused()
    {
        QVERIFY_THROWS_EXCEPTION(Error, SealedKey::seal(SigningKey::generate(), "ééééééé"));
    }

    void theGateKeepsItsKeyPrivate()
    {
        const os::TemporaryDirectory folder;
        const auto file = folder.path() / "gate.key";
        const GateKey key = GateKey::loadOrCreate(file);
        QVERIFY(std::filesystem::status(file).permissions() == os::privateFile);
        COMPARE_TEXT(GateKey::loadOrCreate(file).fingerprint(), key.fingerprint());

        std::filesystem::permissions(file, os::publicFile);
        QVERIFY(test::messageOf<Error>([&] { GateKey::loadOrCreate(file); }).contains("open to other users"));

        std::filesystem::remove(file);
        os::writeFile(file, "half");
        QVERIFY(test::messageOf<Error>([&] { GateKey::loadOrCreate(file); }).contains("damaged"));
        COMPARE_TEXT(os::readFile(file), "half");
    }

    void keyedDigestsDependOnKeyAndSecret()
    {
        const GateKey key(SigningKey::generate());
        COMPARE_TEXT(key.keyedDigest("hunter2"), key.keyedDigest("hunter2"));
        QVERIFY(key.keyedDigest("hunter2") != key.keyedDigest("hunter3"));
        QVERIFY(key.keyedDigest("hunter2") != GateKey(SigningKey::generate()).keyedDigest("hunter2"));
    }

    void digestsAndIdsHaveTheirForm()
    {
        COMPARE_TEXT(sha256Hex("abc"), "ba7816bf8f01cfea414140de5dae2223b00361a396177a9cb410ff61f20015ad");
        QVERIFY(QRegularExpression("^[0-9a-z]{16}$").match(QString::fromStdString(randomRequestId())).hasMatch());
        QVERIFY(randomRequestId() != randomRequestId());
    }
};

COUNTERSIGN_TEST(KeyStorageTest)

} // namespace countersign::signing

#include "KeyStorageTest.moc"

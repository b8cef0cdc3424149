#include "signing/SshSignature.h"
#include "approval/Examples.h"
#include "os/Files.h"
#include "os/Process.h"
#include "os/TemporaryDirectory.h"
#include "signing/Approvers.h"
#include "support/Registry.h"

namespace countersign::signing {

class SshSignatureTest : public QObject {
    Q_OBJECT

    os::Completion sshKeygen(std::vector<std::string> arguments, const std::string& input = {}) const
    {
        return os::run({.program = "ssh-keygen", .arguments = arguments, .directory = m_folder.path(), .input = input});
    }

    PublicKey sshKey() const { return PublicKey::parse(os::readFile(m_folder.path() / "ed25519.pub")); }

    os::TemporaryDirectory m_folder;

private slots:
    void initTestCase()
    {
        for (const char* type : {"ed25519", "ecdsa"}) {
            QCOMPARE(sshKeygen({"-q", "-t", type, "-N", "", "-f", type}).status, 0);
        }
    }

    void fingerprintIsOpenSshs()
    {
        QVERIFY(sshKeygen({"-l", "-f", "ed25519.pub"}).output.starts_with("256 " + sshKey().fingerprint() + ' '));
    }

    void sshKeygenAcceptsOurs()
    {
        const SigningKey key = SigningKey::generate();
        os::writeFile(m_folder.path() / "signers", allowedSignersLine("Ada L", key.publicKey()) + '\n');
        os::writeFile(m_folder.path() / "sig", signMessage(key, "message"));
        const std::vector<std::string> verify{"-Y",      "verify", "-n",    "countersign", "-f",
                                              "signers", "-I",     "Ada L", "-s",          "sig"};
        QCOMPARE(sshKeygen(verify, "message").status, 0);
        QVERIFY(sshKeygen(verify, "massage").status != 0);
    }

    void weAcceptSshKeygens()
    {
        for (const char* hash : {"hashalg=sha512", "hashalg=sha256"}) {
            const auto signature =
                sshKeygen({"-Y", "sign", "-n", "countersign", "-O", hash, "-f", "ed25519"}, "message");
            QVERIFY(signerOf(signature.output, "message") == sshKey());
            QVERIFY(!signerOf(signature.output, "massage"));
        }
    }

    void anotherNamespaceIsRefused()
    {
        const os::Completion signature = sshKeygen({"-Y", "sign", "-n", "git", "-f", "ed25519"}, "message");
        QCOMPARE(signature.status, 0);
        QVERIFY(!signerOf(signature.output, "message"));
    }

    void everyDamagedSignatureIsRefused()
    {
        const std::string signature = signMessage(SigningKey::generate(), "message");
        for (std::size_t index = 0; index + 1 < signature.size(); ++index) {
            std::string changed = signature;
            changed[index] = changed[index] == 'A' ? 'B' : 'A';
            QVERIFY(!signerOf(changed, "message"));
            QVERIFY(!signerOf(signature.substr(0, index), "message"));
        }
    }

    void signsThroughSshKeygen()
    {
        QVERIFY(signerOf(signMessageWithSshKeygen(m_folder.path() / "ed25519", "message"), "message") == sshKey());
        const auto errorWith = [this](const char* file) {
            return test::messageOf<Error>([&] { signMessageWithSshKeygen(m_folder.path() / file, "message"); });
        };
        QVERIFY(errorWith("ecdsa").contains("not a plain Ed25519 key"));
        QVERIFY(errorWith("absent").contains("No such file"));
    }
};

COUNTERSIGN_TEST(SshSignatureTest)

} // namespace countersign::signing

#include "SshSignatureTest.moc"

#include "os/Files.h"
#include "support/Gate.h"
#include "support/Paths.h"
#include "support/Postgres.h"
#include "support/Registry.h"
#include "tools/VerifyEnds.h"

namespace countersign::operate {

class AuditCommandsTest : public QObject {
    Q_OBJECT

    os::Completion run(std::vector<std::string> arguments) const { return m_gate->countersign(std::move(arguments)); }

    std::string checkpoint() const
    {
        const auto latest = m_gate->connect().attest({"challenge"}).latest;
        return signing::openCheckpoint(latest.value()).value().checkpoint.mark.toString();
    }

    std::optional<test::Database> m_database;
    std::optional<test::Gate> m_gate;

private slots:
    void initTestCase()
    {
        m_database.emplace();
        m_gate.emplace(m_database->url());
    }

    void anExportVerifiesWithoutTheGate()
    {
        const std::string file = m_gate->folder() / "export.jsonl";
        const std::string key = m_gate->connect().hello().key.fingerprint();
        const std::string earlier = checkpoint();
        VERIFY_ENDS(run({"audit", "export", "--out", file}), 0, "Wrote");
        VERIFY_ENDS(run({"audit", "export", "--out", file}), 1, "exists");
        m_gate->restart();
        const std::string later = checkpoint();
        VERIFY_ENDS(run({"audit", "verify", "--checkpoint", earlier}), 0, key);
        m_gate->stop();

        VERIFY_ENDS(run({"audit", "verify", "--export", file}), 0, "name it with --gate-key");
        VERIFY_ENDS(run({"audit", "verify", "--export", file, "--gate-key", key, "--checkpoint", earlier}), 0,
                    "is intact");
        VERIFY_ENDS(run({"audit", "verify", "--export", file, "--checkpoint", later}), 1, "older copy");
        VERIFY_ENDS(run({"audit", "verify", "--export", file, "--gate-key", m_gate->key().publicKey().toOpenSsh()}), 1,
                    "has a checkpoint from the key");
        const std::string text = os::readFile(file);
        os::writeFile(file, text.substr(0, text.size() - 10));
        VERIFY_ENDS(run({"audit", "verify", "--export", file}), 1, "cut off");
        VERIFY_ENDS(run({"audit", "export", "--ledger", m_gate->ledger(), "--format", "csv"}), 0, "\"gate_stopped\"");
        m_gate->start();
    }

    void theGateVerifiesItsOwnLedger()
    {
        QTRY_VERIFY_WITH_TIMEOUT(m_gate->connect().attest({"challenge"}).isVerified, 60'000);
        const control::Attestation answer = m_gate->connect().attest({"challenge"});
        QCOMPARE(answer.fault.c_str(), "");
        QVERIFY(control::attesterOf({"challenge"}, answer) == m_gate->connect().hello().key);
        QVERIFY(!control::attesterOf({"another challenge"}, answer));
    }

    void anUnsignedLedgerIsUnknown()
    {
        const std::string file = m_gate->folder() / "old.sqlite";
        std::filesystem::copy_file(test::sourcePath("tests/approval/ledger/samples/format-1.sqlite"), file);
        VERIFY_ENDS(run({"audit", "verify", "--ledger", file}), 3, "has no checkpoint");
    }

    void badInputIsNamed()
    {
        const std::string absent = m_gate->folder() / "absent" / "file";
        VERIFY_ENDS(run({"audit", "verify", "--checkpoint", "12"}), 2, "SEQUENCE:HASH");
        VERIFY_ENDS(run({"audit", "verify", "--gate-key", "SHA256:short"}), 2, "whole fingerprint");
        VERIFY_ENDS(run({"audit", "verify", "--export", absent}), 1, absent);
        VERIFY_ENDS(run({"audit", "verify", "--export", m_gate->configFile()}), 1, "not a Countersign export");
        VERIFY_ENDS(run({"audit", "export", "--format", "xml"}), 2, "jsonl");
        VERIFY_ENDS(run({"audit", "export", "--out", absent}), 1, absent);
    }
};

COUNTERSIGN_TEST(AuditCommandsTest)

} // namespace countersign::operate

#include "AuditCommandsTest.moc"

#include "gate/session/Calling.h"
#include "ledger/Database.h"
#include "ledger/Reader.h"
#include "os/Files.h"

namespace countersign::test {

/// What a gate that cannot write, or was killed, must neither promise nor leave behind.
class UnrecordedTest : public QObject {
    Q_OBJECT

    static void alterLedger(const Gate& gate, const std::string& sql)
    {
        ledger::Database(gate.ledger(), ledger::Database::Access::Write).execute(sql);
    }

    static void breakLedger(const Gate& gate, const std::string& kind)
    {
        alterLedger(gate, "CREATE TRIGGER fault BEFORE INSERT ON entries WHEN new.kind = '" + kind +
                              "' BEGIN SELECT RAISE(ABORT, 'disk is full'); END");
    }

private slots:
    void noNoticeNamesARequestThatIsNotOnDisk()
    {
        Gated gated;
        breakLedger(gated.gate, "request_opened");
        COMPARE_TEXT(gated.client.query("delete from comments"), "E(58030) Z(I)");
    }

    void noAnswerNamesAQuestionThatIsNotOnDisk()
    {
        Gated gated;
        breakLedger(gated.gate, "gap_opened");
        COMPARE_TEXT(failureOf(gated.client, "ask", "Why?"), "58030");
        alterLedger(gated.gate, "DROP TRIGGER fault");
        QTRY_VERIFY_WITH_TIMEOUT(failureOf(gated.client, "ask", "Why?") != "58030", 60'000);
        const auto asked = model::decodeQuestion(call(gated.client, "ask", "Why?"));
        QVERIFY(ledger::Reader(gated.gate.ledger()).gap(asked.id));
    }

    void theNextStartClearsWhatAKilledGateLeft()
    {
        Gated gated;
        const auto state = gated.gate.ledger().parent_path();
        gated.gate.stop(SIGKILL);
        const std::vector remains{state / ".draft-abcdef", state / "schemas" / ".draft-abcdef",
                                  state / "countersign-twin-abcdef" / "server.log"};
        for (const auto& file : remains) {
            std::filesystem::create_directories(file.parent_path());
            os::writeFile(file, "");
        }
        gated.gate.start();
        for (const auto& file : remains) {
            QVERIFY2(!std::filesystem::exists(file), file.c_str());
        }
    }
};

COUNTERSIGN_TEST(UnrecordedTest)

} // namespace countersign::test

#include "UnrecordedTest.moc"

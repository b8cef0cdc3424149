#include "approval/Examples.h"
#include "control/Client.h"
#include "control/FrameDecoder.h"
#include "control/SocketPath.h"
#include "os/TemporaryDirectory.h"
#include "signing/SigningKey.h"
#include "support/Registry.h"

namespace countersign::control {

class ProtocolTest : public QObject {
    Q_OBJECT

private slots:
    void everyCallSurvivesAnySplit()
    {
        const std::vector<Call> calls{{1, Hello{}},
                                      {2, ListPending{}},
                                      {3, ListHistory{"a", 7}},
                                      {4, GetRequest{"a"}},
                                      {5, Decide{"a", {"{\n\xFF}", "sig\n"}}},
                                      {6, Subscribe{}},
                                      {7, Perform{{"{}", "sig"}}},
                                      {8, ListGaps{}},
                                      {9, GetDigest{}},
                                      {10, GetDigest{test::exampleTime}},
                                      {11, CheckTarget{"app"}},
                                      {12, DraftRules{"app"}},
                                      {13, DescribeInstallation{}},
                                      {14, ExamineTarget{"app"}}};
        std::string stream;
        for (const Call& call : calls) {
            stream += encode(call);
        }
        for (const std::size_t step : {std::size_t{1}, std::size_t{7}, std::size_t{100}, stream.size()}) {
            FrameDecoder decoder(maxCallSize);
            std::vector<Call> received;
            for (std::size_t start = 0; start < stream.size(); start += step) {
                decoder.feed(stream.substr(start, step));
                while (const auto frame = decoder.next()) {
                    received.push_back(decodeCall(*frame));
                }
            }
            QVERIFY(received == calls);
        }
    }

    void everyReplySurvives()
    {
        using namespace model;
        const auto key = signing::SigningKey::generate().publicKey();
        const os::Time time = test::exampleTime;
        const RequestSummary summary{
            "a",   RequestState::InDoubt, StatementClass::Access, time,           time,      "agent",
            "app", "production",          "grant \xFF",           Verdict::Holds, {"alice"}, true};
        const Outcome outcome{RequestState::Succeeded, "done", test::exampleRequest().evidence.impact.rows};
        const Finding leak{FindingKind::Leak, "It leaks.", "public.t", "member", Operation::Select, "select 1"};
        const Gap gap{"g", "app", GapKind::Drift, leak, "a", "+x", RuleOffer{"public.t"}, "00", true, time, time, 3};
        const std::vector<ReplyBody> bodies{
            GateInfo{"1.0",
                     key,
                     {{"alice", key, time, std::nullopt}},
                     "/signers",
                     "/ledger",
                     {{"app", "production", true}},
                     true},
            Installation{GateProcess{999, "boot", "/state", 1, ~0ULL},
                         {{GateFile::Kind::Secret, "/app.url"}},
                         false,
                         {{"app", {{"host", 5433}}, "database", "role", "project"}},
                         {"assistant"}},
            Installation{},
            TargetHealth{{{"CREATEDB", "maker"}}, true, false, std::nullopt, "note"},
            TargetHealth{},
            Performed{"alice", "Saved."},
            GapList{{gap}},
            GapsChanged{2},
            Digest{time, time, {gap}, {{summary, "alice", "why", time, {leak}}}, {summary}},
            Access{Verdict::Violated, "leaks", {leak}},
            RulesDraft{"[personas]\n"},
            RequestList{{summary, summary}, true},
            RequestRecord{summary, "{}\n", {{"alice", "key", {"decision", "signature"}}}, outcome},
            RequestRecord{},
            Accepted{"alice", summary},
            signing::Refusal{signing::RefusalCause::Replayed, "again"},
            Changed{summary},
            Failure{Failure::Cause::NotFound, "no"},
        };
        for (const ReplyBody& body : bodies) {
            const Reply reply{9, body};
            QVERIFY(decodeReply(encode(reply)) == reply);
        }
    }

    void anOverlongFrameIsRefusedBeforeItEnds()
    {
        FrameDecoder decoder(4);
        decoder.feed("1234\n1234");
        QVERIFY(decoder.next() == "1234");
        QVERIFY(!decoder.next());
        decoder.feed("5");
        QVERIFY_THROWS_EXCEPTION(model::FormatError, decoder.next());
    }

    void badCallsAreExplained()
    {
        const auto errorOf = [](const std::string& frame) {
            return test::messageOf<model::FormatError>([&] { decodeCall(frame); });
        };
        const std::string hello = encode(Call{1, Hello{}});
        QVERIFY(errorOf(test::replaced(hello, ":1", ":2")).contains("versions differ"));
        QVERIFY(errorOf(test::replaced(hello, "hello", "enrol")).startsWith("type:"));
        QVERIFY(errorOf(test::replaced(hello, "hello", "decide")).startsWith("id: missing"));
        QVERIFY(errorOf(encode(Call{1, ListHistory{{}, maxPageSize + 1}})).startsWith("limit:"));
        QCOMPARE(errorOf("[]"), "not an object");
    }

    void theOptionBeatsTheVariableBeatsTheDefault()
    {
        // A gate of the user's own would be the default.
        const os::TemporaryDirectory empty;
        qputenv("XDG_CONFIG_HOME", empty.path().c_str());
        qputenv("COUNTERSIGN_SOCKET", "variable.sock");
        COMPARE_TEXT(socketPath("option.sock"), "option.sock");
        COMPARE_TEXT(socketPath(), "variable.sock");
        qunsetenv("COUNTERSIGN_SOCKET");
        COMPARE_TEXT(socketPath(), "/run/countersign/control.sock");
    }

    void anAbsentGateIsExplained()
    {
        const os::TemporaryDirectory folder;
        const auto errorAt = [&](const std::string& name) {
            return test::messageOf<ClientError>([&] { const Client client(folder.path() / name); });
        };
        QVERIFY(errorAt("absent.sock").contains("Start countersign-gate"));
        QVERIFY(errorAt(std::string(200, 'x')).contains("too long"));
    }
};

COUNTERSIGN_TEST(ProtocolTest)

} // namespace countersign::control

#include "ProtocolTest.moc"

#include "ledger/Ledger.h"

#include "ledger/Format.h"
#include "ledger/Reader.h"
#include "ledger/Verify.h"
#include "model/Encoding.h"
#include "os/Files.h"
#include "os/TemporaryDirectory.h"
#include "signing/Decide.h"
#include "signing/Digest.h"
#include "signing/VerifiedAct.h"
#include "support/Registry.h"

#include <future>
#include <thread>

using namespace countersign;
using model::RequestState;

class LedgerTest : public QObject {
    Q_OBJECT

private slots:
    void init();
    void keepsEveryKindOfEvent();
    void hashesAsDocumented();
    void derivesARecord();
    void pagesThroughHistory();
    void boundsWhatStrangersSend();
    void takesAppendsFromManyThreads();
    void isPrivateAndHasOneWriter();
    void leavesOtherFilesUntouched_data();
    void leavesOtherFilesUntouched();
    void reportsFailureAndRecovers();
    void keepsWhatSetsTheSceneUntilItIsWritten();
    void noticesThatItsFileIsGone();
    void namesTheFirstDamagedEntry_data();
    void namesTheFirstDamagedEntry();
    void keepsALostEndEvident();
    void seesThroughARewrittenChain_data();
    void seesThroughARewrittenChain();

private:
    [[nodiscard]] std::filesystem::path file() const { return m_folder->path() / "ledger?#%.sqlite"; }
    /// One request, from the enrolment of its approver (entry 1) to its outcome (entry 6).
    [[nodiscard]] std::vector<ledger::Event> story() const;
    void write(const std::vector<ledger::Event>& events) const;
    void tamper(const std::string& sql) const;
    static ledger::Failure appendAndWait(ledger::Ledger& ledger);

    std::optional<os::TemporaryDirectory> m_folder;
    signing::SigningKey m_key = signing::SigningKey::generate();
    os::Time m_now = os::now();
};

std::vector<ledger::Event> LedgerTest::story() const
{
    const model::Request request{
        .id = "k3v9x2m7q4td8rwa", .gate = "SHA256:g", .target = {"app"}, .statements = {{.sql = "drop table t"}}};
    const auto document = model::encode(request);
    const auto receipt = signing::makeReceipt(document, {.kind = model::DecisionKind::Approve, .confirm = "app"}, m_now,
                                              signing::signerFor(m_key));
    const auto key = m_key.publicKey().toOpenSsh();
    return {ledger::ConfigurationLoaded{{{"alice", key}}, {{"app", model::Mode::Write, 1, {"assistant"}}}},
            ledger::RequestOpened{request.id, model::StatementClass::Destructive, m_now, m_now, "assistant", "app",
                                  "production", "drop table t"},
            ledger::RequestReviewed{request.id, model::Verdict::Holds, document},
            ledger::DecisionAccepted{request.id, {"alice", key, receipt}, RequestState::Approved},
            ledger::RunStarted{request.id},
            ledger::RequestClosed{request.id, {RequestState::Succeeded, "DROP TABLE"}}};
}

void LedgerTest::write(const std::vector<ledger::Event>& events) const
{
    ledger::Ledger ledger(file(), [this] { return m_now; });
    for (const auto& event : events) {
        ledger.append(event);
    }
}

void LedgerTest::tamper(const std::string& sql) const
{
    ledger::Database(file(), ledger::Database::Access::Write).execute(sql);
}

ledger::Failure LedgerTest::appendAndWait(ledger::Ledger& ledger)
{
    const auto result = std::make_shared<std::promise<ledger::Failure>>();
    ledger.append(ledger::GateStopped{}, [result](const ledger::Failure& failure) { result->set_value(failure); });
    return result->get_future().get();
}

void LedgerTest::init()
{
    m_folder.emplace();
}

void LedgerTest::keepsEveryKindOfEvent()
{
    const std::string hostile("\xFF\0'\"\n", 5);
    const std::vector<model::Statement> statements{{.sql = hostile, .parameters = {std::nullopt, hostile}}};
    auto events = story();
    events.insert(events.end(), {ledger::GateStarted{"SHA256:g", "1.0"}, ledger::GateStopped{},
                                 ledger::DecisionRefused{hostile, {hostile, hostile}, "forged", "Not signed"},
                                 ledger::WritePassed{{"assistant", "psql"}, "app", statements},
                                 ledger::StatementRefused{{"assistant", "psql"}, "app", statements},
                                 ledger::LoginFailed{hostile, "127.0.0.1", "wrong password"}});
    const auto act = signing::makeAct("SHA256:g", model::DismissGap{"g1"}, hostile, m_now, signing::signerFor(m_key));
    const model::Gap gap{.id = "g1", .finding = {.message = hostile}, .offer = model::RuleOffer{.text = hostile}};
    events.insert(
        events.end(),
        {ledger::GapOpened{gap},
         ledger::ActAccepted{model::decodeAct(act.decision).nonce, {"alice", m_key.publicKey().toOpenSsh(), act}},
         ledger::GapClosed{"g1", model::GapClosure::Dismissed, "alice", hostile},
         ledger::ActRefused{{hostile, hostile}, "forged", "Not signed"}, ledger::RulesChanged{"app", "00", hostile},
         ledger::SchemaDrifted{"app", hostile, {.summary = hostile}},
         ledger::DigestSent{m_now, m_now, m_now, {"dba@example.com"}},
         ledger::ReadPassed{{"assistant", "psql"}, "app", statements},
         ledger::ReadsCounted{"assistant", "app", m_now, {{hostile, 3}}}});
    QCOMPARE(events.size(), std::variant_size_v<ledger::Event>);
    write(events);

    const auto entries = ledger::Reader(file()).entries(0, 100);
    QCOMPARE(entries.size(), events.size());
    for (std::size_t index = 0; index < events.size(); ++index) {
        QVERIFY2(entries[index].event == events[index], qPrintable(QString::number(index)));
        QCOMPARE(entries[index].time, m_now);
    }
    const auto verification = ledger::verify(file());
    QVERIFY2(!verification.fault, verification.fault.value_or(ledger::Fault()).message.c_str());
    QCOMPARE(verification.entries, 21);
    QCOMPARE(verification.receipts, 2);
}

void LedgerTest::hashesAsDocumented()
{
    ledger::Ledger(file(), [] { return os::Time(); }).append(ledger::GateStopped{});
    QCOMPARE(ledger::verify(file()).head,
             signing::sha256Hex("0:,1:1,20:1970-01-01T00:00:00Z,12:gate_stopped,1:1,0:,2:{},0:,"));
}

void LedgerTest::derivesARecord()
{
    const auto events = story();
    const std::string id = "k3v9x2m7q4td8rwa";
    write({events[0]});
    QVERIFY(!ledger::Reader(file()).record(id));

    using enum RequestState;
    std::size_t next = 1;
    for (const auto state : {Reviewing, Pending, Approved, Running, Succeeded}) {
        write({events[next++]});
        const ledger::Reader reader(file());
        QCOMPARE(reader.record(id)->summary.state, state);
        QCOMPARE(reader.history(1), std::vector{reader.record(id)->summary});
        QCOMPARE(reader.unclosed().empty(), state == Succeeded);
    }
    const auto record = *ledger::Reader(file()).record(id);
    QCOMPARE(record.document, std::get<ledger::RequestReviewed>(events[2]).document);
    QCOMPARE(record.receipts, std::vector{std::get<ledger::DecisionAccepted>(events[3]).accepted});
    QCOMPARE(record.summary.approvers, std::vector<std::string>{"alice"});
    QCOMPARE(record.outcome->detail, "DROP TABLE");
}

void LedgerTest::pagesThroughHistory()
{
    write({ledger::RequestOpened{"c"}, ledger::RequestOpened{"a"}, ledger::GateStopped{}, ledger::RequestOpened{"d"},
           ledger::DecisionRefused{"z"}, ledger::RequestOpened{"b"}});
    const ledger::Reader reader(file());
    const auto page = [&](const std::optional<model::RequestId>& before) {
        std::string ids;
        for (const auto& summary : reader.history(3, before)) {
            ids += summary.id;
        }
        return ids;
    };
    QCOMPARE(page(std::nullopt), "bda");
    QCOMPARE(page("a"), "c");
    QCOMPARE(page("c"), "");
    QCOMPARE(page("z"), "");
    QVERIFY(!reader.record("z"));
}

void LedgerTest::boundsWhatStrangersSend()
{
    const std::string huge(1'000'000, 'x');
    write({ledger::DecisionRefused{huge, {huge, huge}, "forged", huge}, ledger::LoginFailed{huge, "::1", huge}});
    QVERIFY(std::filesystem::file_size(file()) < 100'000);
    QCOMPARE(std::get<ledger::DecisionRefused>(ledger::Reader(file()).entries(0, 1).at(0).event).attempt.decision,
             huge.substr(0, 2048));
}

void LedgerTest::takesAppendsFromManyThreads()
{
    std::atomic<int> durable = 0;
    {
        ledger::Ledger ledger(file());
        std::vector<std::jthread> threads(4);
        for (auto& thread : threads) {
            thread = std::jthread([&] {
                for (int count = 0; count < 250; ++count) {
                    ledger.append(ledger::GateStopped{}, [&](const auto& failure) { durable += failure ? 0 : 1; });
                }
            });
        }
        QVERIFY(!ledger::verify(file()).fault);
    }
    QCOMPARE(durable.load(), 1000);
    QCOMPARE(ledger::verify(file()).entries, 1000);
}

void LedgerTest::isPrivateAndHasOneWriter()
{
    ledger::Ledger first(file());
    QVERIFY_THROWS_EXCEPTION(ledger::LedgerError, ledger::Ledger{file()});
    QVERIFY(!appendAndWait(first));
    for (const auto& entry : std::filesystem::directory_iterator(m_folder->path())) {
        QVERIFY2(entry.status().permissions() == os::privateFile, entry.path().c_str());
    }
}

void LedgerTest::leavesOtherFilesUntouched_data()
{
    QTest::addColumn<QString>("expected");
    QTest::newRow("PRAGMA user_version = 1000") << "from a newer Countersign";
    QTest::newRow("PRAGMA application_id = 0") << "not a Countersign ledger";
}

void LedgerTest::leavesOtherFilesUntouched()
{
    QFETCH(QString, expected);
    write(story());
    tamper(QTest::currentDataTag());
    const auto before = os::readFile(file());
    try {
        write(story());
        QFAIL("it was opened");
    } catch (const ledger::LedgerError& error) {
        QVERIFY2(QString(error.what()).contains(expected), error.what());
    }
    QVERIFY_THROWS_EXCEPTION(ledger::LedgerError, ledger::verify(file()));
    QVERIFY(os::readFile(file()) == before);
}

void LedgerTest::reportsFailureAndRecovers()
{
    ledger::Ledger ledger(file());
    tamper("CREATE TRIGGER fault BEFORE UPDATE ON head BEGIN SELECT RAISE(ABORT, 'disk is full'); END");
    QVERIFY(appendAndWait(ledger).value().ends_with("disk is full"));
    tamper("DROP TRIGGER fault");
    QVERIFY(!appendAndWait(ledger));
    QVERIFY(!ledger::verify(file()).fault);
    QCOMPARE(ledger::verify(file()).entries, 1);
}

void LedgerTest::keepsWhatSetsTheSceneUntilItIsWritten()
{
    const std::vector<ledger::Event> scene{ledger::GateStarted{"SHA256:g"}, story().front(),
                                           ledger::RulesChanged{"app"}, ledger::SchemaDrifted{"app"}};
    ledger::Ledger ledger(file());
    tamper("CREATE TRIGGER fault BEFORE UPDATE ON head BEGIN SELECT RAISE(ABORT, 'disk is full'); END");
    for (const auto& event : scene) {
        ledger.append(event);
        QVERIFY(appendAndWait(ledger));
    }
    tamper("DROP TRIGGER fault");
    const ledger::Reader reader(file());
    QTRY_VERIFY_WITH_TIMEOUT(!reader.entries(0, 100).empty(), 60'000);
    QVERIFY(std::ranges::equal(reader.entries(0, 100), scene, {}, &ledger::Entry::event));
    QVERIFY(!appendAndWait(ledger));
    QCOMPARE(ledger::verify(file()).entries, 5);
}

void LedgerTest::noticesThatItsFileIsGone()
{
    ledger::Ledger ledger(file());
    std::filesystem::remove(file());
    QVERIFY(appendAndWait(ledger));
    QVERIFY_THROWS_EXCEPTION(ledger::LedgerError, ledger::verify(file()));
}

void LedgerTest::namesTheFirstDamagedEntry_data()
{
    QTest::addColumn<QString>("sql");
    QTest::addColumn<QString>("expected");
    for (const char* change : {"time = '2020-01-01T00:00:00Z'", "kind = 'run_started'", "version = 2", "request = 'x'",
                               "hash = upper(hash)", "body = body || ' '", "document = x'00'"}) {
        QTest::newRow(change) << QString("UPDATE entries SET %1 WHERE sequence IN (3, 5)").arg(change)
                              << "entry 3 was altered";
    }
    QTest::newRow("first removed") << "DELETE FROM entries WHERE sequence = 1"
                                   << "entry 1 was removed";
    QTest::newRow("middle removed") << "DELETE FROM entries WHERE sequence = 4"
                                    << "entry 4 was removed";
    QTest::newRow("end removed") << "DELETE FROM entries WHERE sequence > 4"
                                 << "entry 5 was removed";
    QTest::newRow("all removed") << "DELETE FROM entries"
                                 << "entry 1 was removed";
    QTest::newRow("renumbered") << "UPDATE entries SET sequence = 9 WHERE sequence = 6"
                                << "entry 6 was removed";
    QTest::newRow("swapped") << "UPDATE entries SET sequence = -sequence WHERE sequence IN (2, 3);"
                                "UPDATE entries SET sequence = 5 + sequence WHERE sequence < 0"
                             << "entry 2 was altered or moved";
    QTest::newRow("head moved") << "UPDATE head SET sequence = 5"
                                << "entry 6 lies beyond";
    QTest::newRow("head removed") << "DELETE FROM head"
                                  << "the record of the chain's end";
    QTest::newRow("index dropped") << "DROP INDEX requests_in_order"
                                   << "the ledger's tables or indexes";
    QTest::newRow("index hides a request")
        << "DROP INDEX requests_in_order;"
           "CREATE INDEX requests_in_order ON entries (sequence) WHERE kind = 'none';"
           "PRAGMA writable_schema = ON;"
           "UPDATE sqlite_schema SET sql = replace(sql, 'none', 'request_opened')"
        << "the file is damaged";
}

void LedgerTest::namesTheFirstDamagedEntry()
{
    QFETCH(QString, sql);
    QFETCH(QString, expected);
    write(story());
    tamper(sql.toStdString());
    const auto fault = ledger::verify(file()).fault;
    QVERIFY(fault);
    QVERIFY2(fault->message.starts_with(expected.toStdString()), fault->message.c_str());
}

void LedgerTest::keepsALostEndEvident()
{
    write(story());
    tamper("DELETE FROM entries WHERE sequence = 6");
    write({ledger::GateStopped{}});
    QCOMPARE(ledger::verify(file()).fault.value().sequence, 6);
}

void LedgerTest::seesThroughARewrittenChain_data()
{
    QTest::addColumn<QString>("expected");
    QTest::newRow("document") << "entry 4 holds a receipt that was not signed for the stored request";
    QTest::newRow("decision") << "entry 4 holds a receipt whose signature is not valid";
    QTest::newRow("approver") << "entry 4 holds a receipt from a key that was not enrolled under that name";
    QTest::newRow("state") << "entry 4 records the opposite of what its receipt decides";
    QTest::newRow("no receipt") << "entry 4 starts a run for which there is no unused approval";
    QTest::newRow("too few") << "entry 5 starts a run with 1 of the 2 approvals that its target needed";
    QTest::newRow("counted twice") << "entry 6 starts a run with 1 of the 2 approvals that its target needed";
    QTest::newRow("target") << "entry 5 starts a run on a target that was not configured";
    QTest::newRow("gate") << "entry 5 holds a receipt that was made for another gate";
    QTest::newRow("confirm") << "entry 4 holds a receipt that the gate must refuse (missing_confirmation)";
    QTest::newRow("second run") << "entry 6 starts a run for which there is no unused approval";
}

void LedgerTest::seesThroughARewrittenChain()
{
    auto events = story();
    auto& decision = std::get<ledger::DecisionAccepted>(events[3]);
    auto& targets = std::get<ledger::ConfigurationLoaded>(events[0]).targets;
    const std::map<std::string, std::function<void()>> rewrites{
        {"too few", [&] { targets[0].approvals = 2; }},
        {"counted twice",
         [&] {
             targets[0].approvals = 2;
             events.insert(events.begin() + 3, ledger::Event(decision));
         }},
        {"target", [&] { targets.clear(); }},
        {"gate", [&] { events.insert(events.begin(), ledger::GateStarted{"SHA256:other"}); }},
        {"confirm",
         [&] {
             decision.accepted.receipt =
                 signing::makeReceipt(std::get<ledger::RequestReviewed>(events[2]).document,
                                      {.kind = model::DecisionKind::Approve}, m_now, signing::signerFor(m_key));
         }},
        {"document", [&] { std::get<ledger::RequestReviewed>(events[2]).document += ' '; }},
        {"decision", [&] { decision.accepted.receipt.decision += ' '; }},
        {"approver", [&] { decision.accepted.approver = "bob"; }},
        {"state", [&] { decision.state = RequestState::Rejected; }},
        {"no receipt", [&] { events.erase(events.begin() + 3); }},
        {"second run", [&] { events[5] = events[4]; }}};
    rewrites.at(QTest::currentDataTag())();
    write(events);
    QTEST(QString::fromStdString(ledger::verify(file()).fault.value().message), "expected");
}

COUNTERSIGN_TEST(LedgerTest)
#include "LedgerTest.moc"

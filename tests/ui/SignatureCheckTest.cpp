#include "Console.h"
#include "Requests.h"
#include "ScriptedGate.h"
#include "signing/VerifiedAct.h"
#include "support/Registry.h"
#include "ui/history/EntryPane.h"
#include "ui/history/EntryView.h"
#include "ui/review/RequestPane.h"

using namespace countersign;

/// Records that no honest gate would serve.
class SignatureCheckTest : public QObject {
    Q_OBJECT

private slots:
    void tellsWhatIsWrongWithAReceipt_data();
    void tellsWhatIsWrongWithAReceipt();
    void refusesAnActThatWasNotSignedSo();
    void warnsOfARunInDoubt();
    void saysNothingUntilTheRequestHasBeenRead();

private:
    static model::RequestRecord& approvedRecord(test::ScriptedGate& gate, const signing::SigningKey& key);
};

model::RequestRecord& SignatureCheckTest::approvedRecord(test::ScriptedGate& gate, const signing::SigningKey& key)
{
    model::RequestRecord& record = gate.record(gate.hold(test::cascadingDelete()));
    record.receipts = {{"alice", key.publicKey().toOpenSsh(),
                        signing::makeReceipt(record.document.value(), {model::DecisionKind::Approve, "app", 130},
                                             os::now(), signing::signerFor(key))}};
    gate.close(record.summary.id, {model::RequestState::Succeeded});
    return record;
}

void SignatureCheckTest::tellsWhatIsWrongWithAReceipt_data()
{
    QTest::addColumn<QString>("expected");
    QTest::addColumn<bool>("showsDecision");
    QTest::newRow("sound") << "valid, by alice's key" << true;
    QTest::newRow("request") << "does not match this request" << false;
    QTest::newRow("decision") << "is not what was signed" << false;
    QTest::newRow("key") << "signed by another key" << false;
    QTest::newRow("missing") << "No signed approval" << false;
    QTest::newRow("stranger") << "is not enrolled today" << true;
    QTest::newRow("name") << "is today enrolled for alice" << true;
}

void SignatureCheckTest::tellsWhatIsWrongWithAReceipt()
{
    QFETCH(const QString, expected);
    QFETCH(const bool, showsDecision);
    const QString change = QTest::currentDataTag();
    test::ScriptedGate gate;
    const auto stranger = signing::SigningKey::generate();
    model::RequestRecord& record = approvedRecord(gate, change == "stranger" ? stranger : gate.key());
    if (change == "request") {
        record.document.value() += ' ';
    } else if (change == "decision") {
        record.receipts[0].receipt.decision += ' ';
    } else if (change == "key") {
        record.receipts[0].publicKey = stranger.publicKey().toOpenSsh();
    } else if (change == "missing") {
        record.receipts.clear();
    } else if (change == "name") {
        record.receipts[0].approver = "bob";
    }

    ui::GateLink link(gate.socket());
    ui::EntryPane pane(link);
    pane.resize(800, 640);
    pane.show();
    EVENTUALLY(link.gate());
    pane.open({.sequence = 1, .request = record.summary});
    EVENTUALLY(test::textIn(pane, "signatures").contains(expected));
    QCOMPARE(test::textIn(pane, "decisions").contains("Approved by"), showsDecision);
    QCOMPARE(test::textIn(pane, "outcomeState"),
             showsDecision ? "Succeeded" : "Succeeded, but the record fails its signature check");
    test::photograph(pane, "signature-" + change);
}

void SignatureCheckTest::refusesAnActThatWasNotSignedSo()
{
    const auto key = signing::SigningKey::generate();
    const control::GateInfo gate{.key = signing::SigningKey::generate().publicKey(),
                                 .approvers = {{"alice", key.publicKey()}}};
    const auto signedFor = [&](const std::string& fingerprint) {
        return signing::makeAct(fingerprint, model::DismissGap{"g"}, "Known", os::now(), signing::signerFor(key));
    };
    const auto verdictOn = [&](const model::Receipt& receipt) {
        const model::AcceptedReceipt accepted{"alice", key.publicKey().toOpenSsh(), receipt};
        const std::unique_ptr<QWidget> view(ui::makeEntryView({.receipt = accepted}, gate));
        view->show();
        return test::textIn(*view, "signatures");
    };
    model::Receipt receipt = signedFor(gate.key.fingerprint());
    VERIFY_CONTAINS(verdictOn(receipt), "valid, by alice's key");
    receipt.decision += ' ';
    VERIFY_CONTAINS(verdictOn(receipt), "is not what was signed");
    VERIFY_CONTAINS(verdictOn(signedFor(key.publicKey().fingerprint())), "for another gate");
}

void SignatureCheckTest::warnsOfARunInDoubt()
{
    test::ScriptedGate gate;
    const model::RequestRecord& record = approvedRecord(gate, gate.key());
    gate.close(record.summary.id, {model::RequestState::InDoubt, "The connection was lost."});
    ui::GateLink link(gate.socket());
    ui::EntryPane pane(link);
    pane.show();
    EVENTUALLY(link.gate());
    pane.open({.sequence = 1, .request = record.summary});
    EVENTUALLY_EQUAL(test::textIn(pane, "outcomeState"), "In doubt");
    VERIFY_CONTAINS(test::textIn(pane, "outcome"), "never retries");
}

void SignatureCheckTest::saysNothingUntilTheRequestHasBeenRead()
{
    test::ScriptedGate gate;
    const model::RequestRecord& record = approvedRecord(gate, gate.key());
    ui::GateLink link(gate.socket());
    QStringList said;
    ui::EntryPane pane(link);
    pane.show();
    EVENTUALLY(link.gate());
    connect(pane.findChild<ui::RequestPane*>(), &ui::RequestPane::changed, &pane,
            [&] { said << test::textIn(pane, "signatures"); });
    pane.open({.sequence = 1, .request = record.summary});
    EVENTUALLY(test::textIn(pane, "signatures").contains("valid"));
    said.removeDuplicates();
    QCOMPARE(said, (QStringList{"", test::textIn(pane, "signatures")}));
}

COUNTERSIGN_TEST(SignatureCheckTest)
#include "SignatureCheckTest.moc"

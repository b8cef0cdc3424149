#include "Deployment.h"
#include "ledger/Reader.h"
#include "signing/SshSignature.h"

using namespace countersign;
using signing::RefusalCause;

/// Receipts that the real gate must refuse, while a real client waits and the real window looks on.
class EndToEndReceiptTest : public QObject {
    Q_OBJECT

private slots:
    void initTestCase();
    void forged();
    void altered();
    void expired();
    void signedByAnUnenrolledKey();
    void madeForAnotherRequest();
    void madeForAnotherGate();
    void replayed();
    void cleanupTestCase();

private:
    static constexpr const char* raiseInvoices = "update private.invoices set cents = cents + 1";

    void holdUpdate();
    model::Decision approval() const;
    model::Receipt signedByAlice(const model::Decision& decision) const;
    void verifyRefused(const model::RequestId& id, const model::Receipt& receipt, const std::set<RefusalCause>& causes);

    std::optional<test::Deployment> m_site;
    std::optional<test::Console> m_console;
    std::optional<os::Process> m_psql;
    test::HeldRequest m_held;
    int m_runs = 0;
};

void EndToEndReceiptTest::initTestCase()
{
    m_site.emplace();
    m_console.emplace(m_site->gate.socket(), m_site->gate.key());
    holdUpdate();
}

void EndToEndReceiptTest::holdUpdate()
{
    m_psql.emplace(m_site->psql(raiseInvoices));
    m_held = m_site->gate.nextPending();
}

model::Decision EndToEndReceiptTest::approval() const
{
    return signing::decisionOn(m_held.document, {model::DecisionKind::Approve, test::Gate::target, 12}, os::now());
}

model::Receipt EndToEndReceiptTest::signedByAlice(const model::Decision& decision) const
{
    const std::string bytes = model::encode(decision);
    return {bytes, signing::signMessage(m_site->gate.key(), bytes)};
}

void EndToEndReceiptTest::verifyRefused(const model::RequestId& id, const model::Receipt& receipt,
                                        const std::set<RefusalCause>& causes)
{
    const ledger::Reader reader(m_site->gate.ledger());
    const std::int64_t before = reader.entries(0, 1000).back().sequence;
    const control::DecideResult result = m_site->gate.connect().decide(id, receipt);
    const auto* refusal = std::get_if<signing::Refusal>(&result);
    QVERIFY(refusal != nullptr);
    QVERIFY2(causes.contains(refusal->cause), refusal->message.c_str());

    EVENTUALLY(std::ranges::any_of(reader.entries(before, 1000), [&](const ledger::Entry& entry) {
        const auto* refused = std::get_if<ledger::DecisionRefused>(&entry.event);
        return refused != nullptr && refused->request == id && refused->attempt == receipt;
    }));
    QCOMPARE(m_site->gate.record(m_held.id).summary.state, model::RequestState::Pending);
    EVENTUALLY(m_console->text("sql").startsWith(raiseInvoices));
    QVERIFY(m_psql->isRunning());
    QCOMPARE(m_site->timesLogged(raiseInvoices), m_runs);
    QCOMPARE(m_site->database.value("select min(cents) from private.invoices"), std::to_string(1000 + m_runs));
}

void EndToEndReceiptTest::forged()
{
    model::Receipt receipt = signedByAlice(approval());
    char& digit = receipt.signature.at(receipt.signature.rfind("\n-----END") - 12);
    digit = digit == 'A' ? 'B' : 'A';
    verifyRefused(m_held.id, receipt, {RefusalCause::Forged});
}

void EndToEndReceiptTest::altered()
{
    model::Decision uncapped = approval();
    uncapped.maxRows.reset();
    verifyRefused(m_held.id, {model::encode(uncapped), signedByAlice(approval()).signature}, {RefusalCause::Forged});
}

void EndToEndReceiptTest::expired()
{
    model::Decision old = approval();
    old.time -= std::chrono::hours(2);
    verifyRefused(m_held.id, signedByAlice(old), {RefusalCause::Expired});
}

void EndToEndReceiptTest::signedByAnUnenrolledKey()
{
    const std::string bytes = model::encode(approval());
    verifyRefused(m_held.id, {bytes, signing::signMessage(signing::SigningKey::generate(), bytes)},
                  {RefusalCause::Unenrolled});
}

void EndToEndReceiptTest::madeForAnotherRequest()
{
    const os::Process other(m_site->psql("delete from notes where id = 1"));
    const test::HeldRequest otherHeld = m_site->gate.nextPending();
    verifyRefused(m_held.id, m_site->gate.sign(otherHeld, {model::DecisionKind::Approve, test::Gate::target}),
                  {RefusalCause::OtherRequest});
    m_site->gate.reject(otherHeld);
}

void EndToEndReceiptTest::madeForAnotherGate()
{
    model::Decision elsewhere = approval();
    elsewhere.gate = signing::SigningKey::generate().publicKey().fingerprint();
    verifyRefused(m_held.id, signedByAlice(elsewhere), {RefusalCause::OtherGate});
}

void EndToEndReceiptTest::replayed()
{
    m_console->click("approve");
    m_console->type("confirm", test::Gate::target);
    m_console->sign();
    EVENTUALLY(!m_psql->isRunning());
    QCOMPARE(m_psql->output(), "UPDATE 12\n");
    ++m_runs;

    const model::RequestId used = m_held.id;
    const model::Receipt receipt = m_site->gate.record(used).receipts.at(0).receipt;
    holdUpdate();
    verifyRefused(used, receipt, {RefusalCause::Replayed, RefusalCause::NotPending});
    verifyRefused(m_held.id, receipt, {RefusalCause::OtherRequest});
}

void EndToEndReceiptTest::cleanupTestCase()
{
    m_psql.reset();
    m_console.reset();
    m_site.reset();
}

COUNTERSIGN_TEST(EndToEndReceiptTest)
#include "EndToEndReceiptTest.moc"

#include "gate/support/Gated.h"
#include "ledger/Reader.h"
#include "signing/VerifiedAct.h"
#include "wire/Verifier.h"

#include <algorithm>

namespace countersign::test {
namespace {

using model::RequestState;

constexpr const char* tallies = "create table tallies (id int primary key)";

/// What the gate says came of the act, or the cause of its refusal.
std::string perform(const Gate& gate, const model::Deed& deed, const signing::SigningKey* key = nullptr)
{
    auto client = gate.connect();
    const auto result =
        client.perform(signing::makeAct(client.hello().key.fingerprint(), deed, "An incident", os::now(),
                                        signing::signerFor(key != nullptr ? *key : gate.key())));
    const auto* refusal = std::get_if<signing::Refusal>(&result);
    return refusal != nullptr ? std::string(nameOf(refusal->cause)) : std::get<control::Performed>(result).message;
}

model::Unfreeze liftingOfOldest(const Gate& gate)
{
    const auto oldest = gate.connect().freezes().freezes.at(0);
    return {oldest.id, oldest.agent};
}

} // namespace

class FreezeTest : public QObject {
    Q_OBJECT

private slots:
    void withdrawsWhatIsPendingAndLetsReadsPass()
    {
        Gated gated;
        gated.client.send({wire::Query{"delete from comments"}});
        gated.held = gated.gate.nextPending();
        COMPARE_TEXT(perform(gated.gate, model::Freeze{}), "Froze all agents, and withdrew 1 request.");
        COMPARE_TEXT(gated.client.receive(), "N(00000) E(25006) Z(I)");
        COMPARE_TEXT(gated.client.lastError().message(),
                     "the gate allows only reads, because alice froze all agents: An incident");
        QVERIFY(gated.client.lastError()[wire::Diagnostic::Field::Hint].starts_with("Stop, and ask your user"));
        COMPARE_TEXT(gated.outcome(RequestState::Withdrawn).detail, "alice froze all agents: An incident");
        QVERIFY_THROWS_EXCEPTION(std::runtime_error, gated.gate.approve(gated.held));

        COMPARE_TEXT(gated.client.query("drop table comments"), "E(25006) Z(I)");
        COMPARE_TEXT(gated.client.exchange(extended("delete from comments where id = $1", {"1"})), "E(25006) Z(I)");
        COMPARE_TEXT(gated.client.query("begin; select count(*) from comments; commit"),
                     "C(BEGIN) T D(800) C(SELECT 1) C(COMMIT) Z(I)");
        QVERIFY(gated.gate.connect().pending().empty());

        COMPARE_TEXT(perform(gated.gate, liftingOfOldest(gated.gate)), "Lifted the freeze of all agents.");
        COMPARE_TEXT(gated.approve("delete from comments"), "N(00000) C(DELETE 800) Z(I)");
    }

    void withdrawsWhatIsApprovedAndHasNotRun()
    {
        Gated gated;
        {
            WireClient leaving(gated.gate.url());
            leaving.send({wire::Query{"delete from comments"}});
            gated.held = gated.gate.nextPending();
        }
        QTRY_VERIFY_WITH_TIMEOUT(!gated.gate.record(gated.held.id).summary.isAwaited, 60'000);
        gated.gate.approve(gated.held);
        gated.gate.awaitState(gated.held.id, RequestState::Approved);
        perform(gated.gate, model::Freeze{});
        gated.gate.awaitState(gated.held.id, RequestState::Withdrawn);
        perform(gated.gate, liftingOfOldest(gated.gate));
        gated.client.send({wire::Query{"delete from comments"}});
        COMPARE_TEXT(gated.reject(), "N(00000) E(42501) Z(I)");
    }

    void anApprovedChangeCanNoLongerCommit()
    {
        Gated gated;
        gated.client.query("begin");
        COMPARE_TEXT(gated.approve("delete from comments"), "N(00000) C(DELETE 800) Z(T)");
        perform(gated.gate, model::Freeze{});
        COMPARE_TEXT(gated.client.query("commit"), "E(25006) Z(I)");
        QVERIFY(gated.outcome(RequestState::Failed).detail.find("alice froze") != std::string::npos);
        COMPARE_TEXT(gated.count("comments"), "800");
    }

    void reachesOpenConnectionsInWriteMode()
    {
        Gated gated({.mode = model::Mode::Write}, tallies);
        WireClient committing(gated.gate.url());
        WireClient chaining(gated.gate.url());
        WireClient rollingBack(gated.gate.url());
        WireClient bound(gated.gate.url());
        gated.client.exchange({wire::Parse{"add", "insert into tallies values (1)"}, wire::Sync{}});
        gated.client.query("prepare more as insert into tallies values (2)");
        COMPARE_TEXT(committing.query("begin; insert into tallies values (3)"), "C(BEGIN) C(INSERT 0 1) Z(T)");
        chaining.query("begin; insert into tallies values (4)");
        rollingBack.query("begin; insert into tallies values (5)");
        bound.query("begin");
        COMPARE_TEXT(
            bound.exchange({wire::Parse{"", "insert into tallies values (6)"}, wire::Bind{"late", ""}, wire::Sync{}}),
            "1 2 Z(T)");

        perform(gated.gate, model::Freeze{Gate::agent});
        COMPARE_TEXT(gated.client.exchange({wire::Bind{"", "add"}, wire::Execute{""}, wire::Sync{}}), "E(25006) Z(I)");
        COMPARE_TEXT(gated.client.query("execute more"), "E(25006) Z(I)");
        COMPARE_TEXT(gated.client.query("copy tallies from stdin"), "E(25006) Z(I)");
        COMPARE_TEXT(bound.exchange({wire::Execute{"late"}, wire::Sync{}}), "E(25006) Z(E)");
        COMPARE_TEXT(bound.query("commit"), "C(ROLLBACK) Z(I)");
        COMPARE_TEXT(committing.value("select count(*) from tallies"), "1");
        COMPARE_TEXT(committing.query("commit"), "E(25006) Z(I)");
        COMPARE_TEXT(chaining.exchange(extended("commit and chain")), "1 2 E(25006) Z(I)");
        COMPARE_TEXT(rollingBack.query("rollback"), "C(ROLLBACK) Z(I)");
        COMPARE_TEXT(gated.count("tallies"), "0");

        perform(gated.gate, liftingOfOldest(gated.gate));
        COMPARE_TEXT(committing.query("insert into tallies values (7)"), "C(INSERT 0 1) Z(I)");
        COMPARE_TEXT(gated.count("tallies"), "1");
        const auto entries = ledger::Reader(gated.gate.ledger()).entries(0, 1000);
        QCOMPARE(std::ranges::count_if(entries,
                                       [](const ledger::Entry& entry) {
                                           return std::holds_alternative<ledger::StatementRefused>(entry.event);
                                       }),
                 6);
    }

    void aWriteThatIsUnderWayDoesNotCommit()
    {
        Gated gated({.mode = model::Mode::Write}, tallies);
        WireClient rival(gated.database.url());
        rival.query("begin; insert into tallies values (1)");
        gated.client.send(extended("insert into tallies values (1)"));
        QTRY_VERIFY_WITH_TIMEOUT(
            gated.count("pg_stat_activity where datname = current_database() and wait_event = 'transactionid'") == "1",
            60'000);
        perform(gated.gate, model::Freeze{});
        rival.query("rollback");
        QVERIFY(gated.client.receive().ends_with("E(25006) Z(I)"));
        COMPARE_TEXT(gated.count("tallies"), "0");
    }

    void holdsOneAgentAcrossReloadsAndRestarts()
    {
        const auto verifier = wire::Verifier::fromPassword(Gate::password).toString();
        Gated gated({.mode = model::Mode::Write,
                     .extraToml = "[agents.other]\ntargets = ['app']\nverifier = '" + verifier + "'"},
                    tallies);
        auto insert = [&gated, id = 0](const std::string& agent) mutable {
            std::string url = gated.gate.url();
            url.replace(url.find(Gate::agent), std::string_view(Gate::agent).size(), agent);
            return WireClient(url).query("insert into tallies values (" + std::to_string(++id) + ')');
        };
        COMPARE_TEXT(perform(gated.gate, model::Freeze{Gate::agent}), "Froze agent assistant.");
        gated.gate.reload();
        COMPARE_TEXT(insert(Gate::agent), "E(25006) Z(I)");
        const auto before = gated.gate.connect().freezes();
        gated.gate.restart(SIGKILL);
        QVERIFY(gated.gate.connect().freezes() == before);
        COMPARE_TEXT(insert(Gate::agent), "E(25006) Z(I)");
        COMPARE_TEXT(insert("other"), "C(INSERT 0 1) Z(I)");

        perform(gated.gate, model::Freeze{});
        COMPARE_TEXT(perform(gated.gate, liftingOfOldest(gated.gate)),
                     "Lifted the freeze of agent assistant. That of all agents still stands.");
        COMPARE_TEXT(insert(Gate::agent), "E(25006) Z(I)");
        perform(gated.gate, liftingOfOldest(gated.gate));
        gated.gate.restart();
        COMPARE_TEXT(insert(Gate::agent), "C(INSERT 0 1) Z(I)");
    }

    void refusesWhatDoesNotApply()
    {
        const Gated gated;
        const auto stranger = signing::SigningKey::generate();
        QVERIFY(!perform(gated.gate, model::Freeze{}, &stranger).starts_with("Froze"));
        COMPARE_TEXT(perform(gated.gate, model::Freeze{"asistant"}), "inapplicable");
        QVERIFY(gated.gate.connect().freezes().freezes.empty());

        perform(gated.gate, model::Freeze{});
        const auto outdated = liftingOfOldest(gated.gate);
        perform(gated.gate, model::Freeze{});
        COMPARE_TEXT(perform(gated.gate, outdated), "inapplicable");
        QVERIFY(!perform(gated.gate, liftingOfOldest(gated.gate), &stranger).starts_with("Lifted"));
        QCOMPARE(gated.gate.connect().freezes().freezes.size(), 1U);
    }
};

COUNTERSIGN_TEST(FreezeTest)

} // namespace countersign::test

#include "FreezeTest.moc"

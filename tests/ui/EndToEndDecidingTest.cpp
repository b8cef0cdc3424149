#include "Deployment.h"
#include "os/Files.h"

using namespace countersign;

/// Two windows, alice's and bob's, on one real gate.
class EndToEndDecidingTest : public QObject {
    Q_OBJECT

    static void fillInApproval(test::Console& console)
    {
        console.click("approve");
        console.type("confirm", test::Gate::target);
    }

    std::optional<test::Deployment> m_site;
    std::optional<test::Console> m_alice;
    std::optional<test::Console> m_bob;

private slots:
    void initTestCase()
    {
        const auto bobsKey = signing::SigningKey::generate();
        m_site.emplace();
        m_site->gate.enrol("bob", bobsKey.publicKey());
        m_alice.emplace(m_site->gate.socket(), m_site->gate.key());
        m_bob.emplace(m_site->gate.socket(), bobsKey);
    }

    void cleanupTestCase()
    {
        m_bob.reset();
        m_alice.reset();
        m_site.reset();
    }

    void theFirstDecisionWins()
    {
        os::Process psql(m_site->psql("delete from teams where id = 8"));
        fillInApproval(*m_alice);
        VERIFY_CONTAINS(m_alice->text("decisionHint"), "The agent is waiting, for another ");
        m_bob->click("reject");
        m_bob->type("reason", "Team 8 stays");
        m_bob->sign();
        EVENTUALLY(m_alice->text("decisionStatus").startsWith("Rejected by bob"));
        QVERIFY(!m_alice->widget("sign").isEnabled());
        test::photograph(m_alice->widget("decisionDialog"), "decided-elsewhere");
        m_alice->click("cancel");
        EVENTUALLY_EQUAL(m_alice->text("runDetail"), "Rejected by bob · Team 8 stays");
        QCOMPARE(psql.wait(), 1);
        QCOMPARE(m_site->database.value("select count(*) from teams"), "8");
    }

    void theRealRowsAppear()
    {
        const os::Process psql(m_site->psql("delete from teams where id = 8"));
        fillInApproval(*m_alice);
        fillInApproval(*m_bob);
        m_alice->sign();
        EVENTUALLY(m_bob->text("decisionStatus").startsWith("Approved by alice"));
        m_bob->click("cancel");
        EVENTUALLY(m_alice->text("runDetail").contains("public.teams: 1 deleted"));
        QVERIFY(m_alice->text("runState").startsWith("Succeeded: Delete"));
        test::photograph(m_alice->window(), "real-outcome");
    }

    void twoApproversSeeWhoHasSignedAndTheError()
    {
        m_site->gate.configure({.approvals = 2});
        m_site->gate.reload();
        const os::Process psql(m_site->psql("update teams set name = (1 / (id - id))::text"));
        EVENTUALLY_EQUAL(m_bob->text("signatures"), "Needs 2 approvers. Nobody has signed yet.");
        fillInApproval(*m_alice);
        m_alice->sign();
        EVENTUALLY_EQUAL(m_bob->text("signatures"), "Needs 2 approvers. Signed by alice.");
        EVENTUALLY(m_alice->text("decisionHint").startsWith("You have approved this"));
        QVERIFY(!m_alice->widget("approve").isEnabled());
        QVERIFY(m_alice->widget("reject").isEnabled());
        test::photograph(m_bob->window(), "real-two-approvers");
        fillInApproval(*m_bob);
        m_bob->sign();
        EVENTUALLY(m_alice->text("runDetail").contains("division by zero"));
        VERIFY_CONTAINS(m_alice->text("runDetail"), "Approved by alice and bob");
        QVERIFY(m_alice->text("runState").startsWith("Failed"));
    }

    void aLapsedApprovalCanBeGivenAgain()
    {
        test::Gate& gate = m_site->gate;
        gate.configure({.approvals = 2});
        gate.reload();
        os::Process psql(m_site->psql("delete from teams where id = 7"));
        // With her other key, which then leaves the approvers' file.
        const model::RequestId id = gate.nextPending().id;
        QCOMPARE(
            gate.countersign({"approve", id, "--ssh-key", gate.sshKeyFile(), "--confirm", test::Gate::target}).errors,
            "");
        EVENTUALLY_EQUAL(m_alice->text("signatures"), "Needs 2 approvers. Signed by alice.");
        os::writeFile(gate.approversFile(), signing::allowedSignersLine("alice", gate.key().publicKey()) + '\n');
        gate.enrol("bob", m_bob->keys().publicKey().value());
        EVENTUALLY_EQUAL(m_alice->text("signatures"), "Needs 2 approvers. Nobody has signed yet.");

        fillInApproval(*m_bob);
        m_bob->sign();
        EVENTUALLY_EQUAL(m_alice->text("signatures"), "Needs 2 approvers. Signed by bob.");
        fillInApproval(*m_alice);
        m_alice->sign();
        QCOMPARE(psql.wait(), 0);
    }
};

COUNTERSIGN_TEST(EndToEndDecidingTest)
#include "EndToEndDecidingTest.moc"

#include "gate/access/Ruled.h"

namespace countersign::test {

class HeldVerdictTest : public QObject {
    Q_OBJECT

    static constexpr auto leak = "create policy everyone on comments for select using (true)";
    static constexpr auto harmless = "create index on comments (body)";

    std::optional<Ruled> m_ruled;

private slots:
    void initTestCase() { m_ruled.emplace(); }
    void cleanupTestCase() { m_ruled.reset(); }

    void init()
    {
        m_ruled->client = WireClient(m_ruled->gate.url());
        os::writeFile(m_ruled->rulesFile(), corpusRules());
    }

    void whatTheTwinCannotShowIsUnknown_data()
    {
        QTest::addColumn<QString>("sql");
        QTest::addColumn<QString>("reason");
        QTest::newRow("code that reads") << "do $$ begin if exists (select from notes) then alter table notes disable "
                                            "row level security; end if; end $$"
                                         << "reads tables";
        QTest::newRow("code that commits") << "do $$ begin create index on comments (body); commit; end $$"
                                           << "commits";
        QTest::newRow("failure") << "alter table notes drop column absent"
                                 << "fails on the twin";
    }

    void whatTheTwinCannotShowIsUnknown()
    {
        QFETCH(QString, sql);
        QFETCH(QString, reason);
        const auto request = m_ruled->review(sql.toStdString());
        VERIFY_VERDICT(request, Unknown);
        const auto findings = describeAccess(request.evidence.access);
        QVERIFY2(findings.contains(reason), qPrintable(findings));
    }

    void aMistakeInTheRulesIsNamed()
    {
        os::writeFile(m_ruled->rulesFile(), "\n[personas.visitor\n");
        const auto request = m_ruled->review(harmless);
        VERIFY_VERDICT(request, Unknown);
        QVERIFY(describeAccess(request.evidence.access).contains("line 2"));
    }

    void theAgentsSessionDoesNotSwayThePersonas()
    {
        const auto request =
            m_ruled->review(std::string("set row_security = off; set search_path = private, public;") + harmless);
        VERIFY_VERDICT(request, Holds);
    }

    void theOpenTransactionsChangesCount()
    {
        m_ruled->client.query("begin");
        m_ruled->approve(m_ruled->hold("create table private.drafts (id int primary key)"));
        const auto request =
            m_ruled->review("create policy drafted on comments for select using (true); drop table private.drafts");
        m_ruled->client.query("rollback");
        VERIFY_VERDICT(request, Violated);
    }

    void checkGivesTheSameVerdict()
    {
        const auto request =
            model::decodeRequest(m_ruled->client.value(std::string("select countersign.check('") + leak + "')"));
        VERIFY_VERDICT(request, Violated);
    }

    void aViolationTakesAReasonAndItsRejectionTellsWhy()
    {
        const auto held = m_ruled->hold(leak);
        VERIFY_VERDICT(held.request, Violated);
        const auto result = m_ruled->gate.connect().decide(
            held.id, m_ruled->gate.sign(held, {.kind = model::DecisionKind::Approve, .confirm = Gate::target}));
        QVERIFY(std::holds_alternative<signing::Refusal>(result));

        m_ruled->gate.reject(held);
        COMPARE_TEXT(m_ruled->client.receive(), "N(00000) E(42501) Z(I)");
        const auto detail = m_ruled->client.lastError()[wire::Diagnostic::Field::Detail];
        const auto& first = held.request.evidence.access.findings.at(0);
        QVERIFY(detail.find(first.message) != std::string::npos);
        QVERIFY(detail.find(first.witness.value()) != std::string::npos);
    }

    void anApprovalFallsWithTheRulesThatItRestedOn()
    {
        const auto held = m_ruled->hold(harmless);
        VERIFY_VERDICT(held.request, Holds);
        os::writeFile(m_ruled->rulesFile(), "[broken");
        COMPARE_TEXT(m_ruled->approve(held), "N(00000) E(40001) Z(I)");
        QVERIFY(m_ruled->client.lastError().message().find("the rules file has changed") != std::string::npos);
    }

    void anApprovalOutlastsAnEditThatDoesNotBearOnIt()
    {
        const auto held = m_ruled->hold("create index on notes (is_public)");
        os::writeFile(m_ruled->rulesFile(), corpusRules() + "# A remark\n");
        COMPARE_TEXT(m_ruled->approve(held), "N(00000) C(CREATE INDEX) Z(I)");
    }

    void claimsComeFromCommentsAlone()
    {
        const auto request = m_ruled->review("/* countersign:reason Asked to tidy up */ delete from notes where body = "
                                             "'/* countersign:reason no */'; /* countersign:rules\n# none\n*/");
        COMPARE_TEXT(request.claims.reason, "Asked to tidy up");
        COMPARE_TEXT(request.claims.rules, "# none");
    }

    void claimsAreBounded()
    {
        const std::string much(100'000, 'x');
        QVERIFY(m_ruled->review("delete from notes /* countersign:reason " + much + " */").claims.reason.size() < 3000);
        COMPARE_TEXT(m_ruled->client.query("delete from notes /* countersign:rules " + much + " */"), "E(54000) Z(I)");
    }

    void theTargetIsCheckedAndDraftedOnRequest()
    {
        auto control = m_ruled->gate.connect();
        const auto access = control.checkTarget(Gate::target);
        QVERIFY2(access.verdict != model::Verdict::Violated && !access.matrix.empty(),
                 qPrintable(describeAccess(access)));
        QVERIFY(control.draftRules(Gate::target).find("public.notes") != std::string::npos);
        QVERIFY_THROWS_EXCEPTION(control::ClientError, control.checkTarget("absent"));
    }
};

COUNTERSIGN_TEST(HeldVerdictTest)

} // namespace countersign::test

#include "HeldVerdictTest.moc"

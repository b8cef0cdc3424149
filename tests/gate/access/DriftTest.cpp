#include "drift/KnownFaults.h"
#include "drift/OwnChanges.h"
#include "gate/access/Ruled.h"

namespace countersign::test {

class DriftTest : public QObject {
    Q_OBJECT

    std::optional<Ruled> m_ruled;

    [[nodiscard]] std::vector<ledger::SchemaDrifted> drifts() const
    {
        return m_ruled->recorded<ledger::SchemaDrifted>();
    }

    static model::SchemaChange changeOf(const std::string& kind, const std::string& name)
    {
        return {model::SchemaAction::Alter, kind, name, false, "digest"};
    }

    static model::Request requestFor(const std::string& sql, std::vector<model::SchemaChange> changes)
    {
        model::Request request;
        request.statements.push_back({.sql = sql});
        request.evidence.impact.terms = model::SchemaTerms();
        request.evidence.impact.schemaChanges = std::move(changes);
        return request;
    }

    static model::Access leakOf(model::Reach reach)
    {
        constexpr auto select = model::Operation::Select;
        model::Access access{.verdict = model::Verdict::Violated};
        access.findings.push_back({model::FindingKind::Leak, "It leaks.", "public.notes", "member", select, {}, {}});
        access.matrix.push_back({"member", "public.notes", select, {}, {reach, ""}});
        return access;
    }

private slots:
    void initTestCase() { m_ruled.emplace(); }
    void cleanupTestCase() { m_ruled.reset(); }

    void onlyWhatGoesAroundTheGateIsDrift()
    {
        m_ruled->approve(m_ruled->hold("create index through_the_gate on notes (is_public)"));
        m_ruled->approve(m_ruled->hold("create index concurrently also_through_it on notes (body)"));
        m_ruled->review("delete from notes");
        m_ruled->database.execute("create policy everyone on comments for select using (true)");

        QTRY_VERIFY_WITH_TIMEOUT(m_ruled->gapOf("public.comments") && !drifts().empty(), rulingPatience);
        const auto gap = m_ruled->gapOf("public.comments").value();
        QCOMPARE(gap.kind, model::GapKind::Drift);
        QCOMPARE(gap.finding.kind, model::FindingKind::Leak);
        QCOMPARE(drifts().size(), 1UL);
        const auto diff = QString::fromStdString(drifts().front().diff);
        QVERIFY2(diff.contains("everyone") && !diff.contains("through_the_gate"), qPrintable(diff));
    }

    void aKnownFaultIsNotRaisedAgainAndARuleClosesAGap()
    {
        const auto known = m_ruled->gapOf("public.comments").value();
        m_ruled->database.execute("create table hidden (id int primary key); revoke all on hidden from anon;"
                                  "revoke insert, update, delete on hidden from authenticated");
        QTRY_VERIFY_WITH_TIMEOUT(m_ruled->gapOf("public.hidden"), rulingPatience);
        QCOMPARE(m_ruled->gapOf("public.comments").value().count, known.count);

        const auto rules = corpusRules() + "\n[tables.\"public.hidden\"]\nmember.select = true\n";
        os::writeFile(m_ruled->rulesFile(), rules);
        QTRY_VERIFY_WITH_TIMEOUT(!m_ruled->gapOf("public.hidden"), rulingPatience);
        QTRY_VERIFY_WITH_TIMEOUT(m_ruled->recorded<ledger::RulesChanged>().back().text == rules, rulingPatience);
    }

    void whatChangedWhileTheGateWasDownIsNoticed()
    {
        m_ruled->gate.stop();
        m_ruled->database.execute("drop policy everyone on comments; alter table notes disable row level security");
        m_ruled->gate.start();

        QTRY_VERIFY_WITH_TIMEOUT(m_ruled->gapOf("public.notes"), rulingPatience);
        QVERIFY(!m_ruled->gapOf("public.comments"));
        const auto diff = QString::fromStdString(m_ruled->gapOf("public.notes").value().diff);
        QVERIFY2(diff.contains("everyone") && !diff.contains("hidden"), qPrintable(diff));

        m_ruled->database.execute("alter table notes enable row level security");
        QTRY_VERIFY_WITH_TIMEOUT(!m_ruled->gapOf("public.notes"), rulingPatience);
    }

    void aChangeBesideARunIsRecorded()
    {
        WireClient client(m_ruled->gate.url());
        client.send({wire::Query{"create index concurrently beside on notes (updated_at)"}});
        m_ruled->gate.approve(m_ruled->gate.nextPending());
        client.receive();
        m_ruled->database.execute("create policy narrow on notes for select to authenticated using (body = 'open')");
        QTRY_VERIFY_WITH_TIMEOUT(!drifts().empty() && drifts().back().diff.find("narrow") != std::string::npos,
                                 rulingPatience);
        QCOMPARE(drifts().back().access.verdict, model::Verdict::Violated);
    }

    void aKnownLeakThatWidensIsRaised()
    {
        const auto earlier = drifts().size();
        m_ruled->database.execute("alter policy narrow on notes using (true)");
        QTRY_VERIFY_WITH_TIMEOUT(drifts().size() > earlier, rulingPatience);
        const auto drifted = drifts().back();
        QVERIFY2(drifted.access.verdict == model::Verdict::Violated,
                 qPrintable(describeAccess(drifted.access) + QString::fromStdString(drifted.diff)));
    }

    void runsExplainOnlyWhatTheySigned()
    {
        const auto column = changeOf("column", "public.notes.title");
        const auto foreign = changeOf("row security", "public.notes");
        const auto plain = requestFor("alter table notes add title text", {column});
        auto staged = plain;
        staged.evidence.impact.terms.value().stages.push_back({0, {column}});
        auto exempt = requestFor("create index concurrently on notes (body)", {});
        auto alone = exempt;
        exempt.evidence.impact.terms.value().exemptStatements = {0};
        alone.runsAlone = true;

        for (const auto& second : {plain, staged, exempt, alone}) {
            drift::OwnChanges own;
            own.add(plain, true);
            own.add(second, true);
            QVERIFY(own.explains(column));
            QVERIFY(!own.explains(foreign));
            QCOMPARE(own.explains(changeOf("index", "public.by_body")), second.statements != plain.statements);
        }
    }

    void onlyASignedFaultIsNoNews()
    {
        drift::KnownFaults known;
        QCOMPARE(known.faultsNewIn(leakOf(model::Reach::Some)).findings.size(), 1UL);
        known.learn(leakOf(model::Reach::Some));
        QVERIFY(known.faultsNewIn(leakOf(model::Reach::Some)).findings.empty());
        QCOMPARE(known.faultsNewIn(leakOf(model::Reach::All)).findings.size(), 1UL);
    }

    void aFaultThatMayHaveWidenedIsUnknown()
    {
        const auto verdictAfter = [](const model::SchemaChange& change, model::Reach reach = model::Reach::Some) {
            drift::KnownFaults known;
            known.learn(leakOf(reach));
            known.suspect(change);
            return known.newsIn(leakOf(reach)).verdict;
        };
        QCOMPARE(verdictAfter(changeOf("policy", "p on public.notes")), model::Verdict::Unknown);
        QCOMPARE(verdictAfter(changeOf("function", "private.helper()")), model::Verdict::Unknown);
        QCOMPARE(verdictAfter(changeOf("policy", "p on public.notes_old")), model::Verdict::Holds);
        QCOMPARE(verdictAfter(changeOf("policy", "p on public.notes"), model::Reach::All), model::Verdict::Unknown);
    }
};

COUNTERSIGN_TEST(DriftTest)

} // namespace countersign::test

#include "DriftTest.moc"

#include "gate/access/Ruled.h"

namespace countersign::test {

class DriftTest : public QObject {
    Q_OBJECT

    std::optional<Ruled> m_ruled;

    [[nodiscard]] std::vector<ledger::SchemaDrifted> drifts() const
    {
        return m_ruled->recorded<ledger::SchemaDrifted>();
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
        QVERIFY2(diff.contains("everyone") && !diff.contains("through"), qPrintable(diff));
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
    }
};

COUNTERSIGN_TEST(DriftTest)

} // namespace countersign::test

#include "DriftTest.moc"

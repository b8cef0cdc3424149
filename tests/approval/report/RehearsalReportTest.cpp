#include "approval/Examples.h"
#include "model/Encoding.h"
#include "report/Cost.h"
#include "report/Headline.h"
#include "report/Remarks.h"
#include "report/Terminal.h"
#include "support/Registry.h"

namespace countersign::report {

class RehearsalReportTest : public QObject {
    Q_OBJECT

    using Class = model::StatementClass;
    using Action = model::SchemaAction;

    static model::Request rehearsed(const std::string& sql, Class statementClass,
                                    std::vector<model::SchemaChange> changes)
    {
        return {.statementClass = statementClass,
                .statements = {{sql, {}, {"public.t"}, statementClass}},
                .evidence = {{.rowsAreComplete = true, .isRehearsed = true, .schemaChanges = std::move(changes)}}};
    }

    static model::Request dropOfTwoTables()
    {
        model::Request request = rehearsed("drop table t, u cascade", Class::Destructive,
                                           {{Action::Drop, "table", "public.t"},
                                            {Action::Drop, "policy", "p on public.t"},
                                            {Action::Drop, "table", "public.u"},
                                            {Action::Drop, "view", "public.v", true},
                                            {Action::Drop, "policy", "q on public.w", true},
                                            {Action::Drop, "policy", "r on public.w", true}});
        request.evidence.impact.discards = {{0, "public.t", true, 3 << 20}, {0, "public.u", true}};
        request.evidence.impact.rows = {{"public.t", model::RowAction::Delete, 48'000, model::Basis::Counted},
                                        {"public.u", model::RowAction::Delete, 211, model::Basis::Counted}};
        return request;
    }

    static model::Request rewrite(std::int64_t rows, std::int64_t bytes)
    {
        model::Request request = rehearsed("alter table t add c uuid default gen_random_uuid()", Class::Schema,
                                           {{Action::Create, "column", "c on public.t"}});
        request.evidence.impact.locks = {{"public.u", "RowShareLock"}, {"public.t", "AccessExclusiveLock"}};
        request.evidence.impact.rewrites = {"public.t"};
        request.evidence.impact.work = {{model::WorkKind::Rewrite, "public.t", rows, bytes, bytes, 170}};
        return request;
    }

    static QString textOf(const std::vector<Remark>& remarks)
    {
        std::string text;
        for (const Remark& remark : remarks) {
            text += remark.label + '|' + remark.text + '\n';
        }
        return QString::fromStdString(text);
    }

private slots:
    void sumsUpDroppedTablesAndWhatGoesWithThem()
    {
        const model::Request request = dropOfTwoTables();
        COMPARE_TEXT(headline(request), "Drops 2 tables holding 48,211 rows; takes along 2 policies and a view");
        const std::vector<ChangedObject> objects = changedObjects(request.evidence.impact);
        QCOMPARE(objects.size(), 6U);
        COMPARE_TEXT(objects[0].consequence, "loses 48,000 rows and 3.0 MB");
        COMPARE_TEXT(objects[2].name + ' ' + objects[2].consequence, "public.v taken along");
    }

    void onlyARewriteOfALargeTableLeads()
    {
        COMPARE_TEXT(headline(rewrite(10'000'000, std::int64_t{5} << 29)),
                     "Rewrites public.t (2.5 GB), which blocks reads and writes for roughly 3 minutes; "
                     "creates the column c on public.t");
        COMPARE_TEXT(headline(rewrite(10, 8192)), "Creates the column c on public.t");
    }

    void theEvidenceSpeaksWhereKeywordsCannot()
    {
        COMPARE_TEXT(headline(rehearsed("alter table t disable row level security", Class::Access,
                                        {{Action::Drop, "row security", "on public.t"}})),
                     "Turns off row security for public.t");
        COMPARE_TEXT(
            headline(rehearsed("do $$ … $$", Class::Opaque, {{Action::Drop, "column", "c on public.t", true}})),
            "Drops the column c on public.t, losing every value there; runs SQL of unknown effect (public.t)");
    }

    void tellsEnablingRowSecurityFromForcingIt()
    {
        model::Request request = rehearsed("alter table t force row level security", Class::Access,
                                           {{Action::Create, "row security", "on public.t"}});
        COMPARE_TEXT(headline(request), "Changes row security for public.t");
        request.evidence.impact.schemaDiff = "@@ -0,0 +1 @@\n+ALTER TABLE public.t ENABLE ROW LEVEL SECURITY;\n";
        COMPARE_TEXT(headline(request), "Turns on row security for public.t");
    }

    void aNewTableStandsForItsPartsButNotForItsGrants()
    {
        COMPARE_TEXT(headline(rehearsed("create table t (id int primary key)", Class::Access,
                                        {{Action::Create, "grant", "to anon on public.t"},
                                         {Action::Create, "constraint", "t_pkey on public.t"},
                                         {Action::Create, "sequence", "public.t_id_seq"},
                                         {Action::Create, "table", "public.t"}})),
                     "Creates the table public.t; grants privileges (to anon on public.t)");
    }

    void aStatementThatTheDiffMissesIsStillNamed()
    {
        model::Request request =
            rehearsed("create view t as select 1", Class::Access, {{Action::Create, "view", "public.t"}});
        request.statements.push_back({"drop database old", {}, {"old"}, Class::Destructive});
        COMPARE_TEXT(headline(request), "Drops a database (old); creates the view public.t");
    }

    void aFailureComesFirstAndHidesNothing()
    {
        model::Request request = dropOfTwoTables();
        request.evidence.impact.failure = {0, "2BP01", "cannot drop\033 it"};
        QVERIFY(headline(request).starts_with("Fails on the twin; as written, drops 2 tables holding 48,211 rows"));
        QCOMPARE(textOf(alerts(request)), "fails|It fails on the twin: cannot drop⟦U+001B⟧ it (SQLSTATE 2BP01)\n");
    }

    void alertsStayFewAndSayWhenThereWasNoRehearsal()
    {
        model::Request request = rehearsed("create role a", Class::Access, {});
        request.evidence.impact.isRehearsed = false;
        request.evidence.impact.cautions.assign(30, {model::CautionKind::BeyondDatabase, 0, "Roles are shared."});
        request.evidence.impact.cautions.push_back({model::CautionKind::SaferForm, 0, "Set a lock timeout."});
        QCOMPARE(textOf(alerts(request)),
                 "reach|Roles are shared. Cost lists 29 more like it.\n"
                 "unknown|It was not rehearsed on the twin, so its schema diff, locks and rewrites are unknown.\n");
        QVERIFY(alerts(test::exampleRequest()).empty());
    }

    void costsAreEstimatesAndLocksSayWhatTheyBlock()
    {
        model::Request request = rewrite(9000, 1 << 20);
        request.evidence.impact.work.push_back({model::WorkKind::IndexBuild, "public.u"});
        QCOMPARE(textOf(costRemarks(request)),
                 "rewrite|public.t: about 9,000 rows in 1.0 MB; about 1.0 MB of extra disk; roughly 3 minutes\n"
                 "index build|public.u: an unknown number of rows, size unknown; extra disk unknown; duration unknown\n"
                 "lock|public.t: blocks reads and writes (AccessExclusiveLock)\n"
                 "lock|public.u: lets reads and writes go on (RowShareLock)\n");
        COMPARE_TEXT(sizeText(1023), "1,023 bytes");
        COMPARE_TEXT(sizeText((1 << 20) - 1), "1.0 MB");
        COMPARE_TEXT(sizeText(INT64_MAX), "8.0 EB");
    }

    void whatOpaqueCodeDidOnTheTwinIsNoPromise()
    {
        model::Request request = rehearsed("do $$ … $$", Class::Opaque, {});
        QCOMPARE(textOf(costRemarks(request)),
                 "unknown|Nothing was locked or rewritten on the empty twin. The real run may do more.\n");
        request.evidence.impact.locks = {{"public.t", "AccessShareLock"}};
        const QString text = QString::fromStdString(renderReview(request));
        QVERIFY(text.contains("Schema\n  No schema changed on the empty twin. The real run may do more."));
        QVERIFY(text.contains("public.t: blocked nobody on the empty twin") && !text.contains("go on"));
        request.evidence.impact.schemaDiff = "+CREATE SCHEMA s;\n";
        QVERIFY(renderReview(request).find("This is what changed on the empty twin") != std::string::npos);
    }

    void anEmptyDiffSaysWhatItLeavesOut()
    {
        const std::string text = renderReview(rehearsed("alter role r password 'x'", Class::Access, {}));
        QVERIFY(text.find("leaves out passwords") != std::string::npos);
        QVERIFY(text.find("does not change") == std::string::npos);
        QVERIFY(!schemaCaveat(rehearsed("delete from t", Class::Destructive, {})));
    }

    void titlesEachObjectOfADiffButNotARemovedComment()
    {
        model::Request request = test::exampleRequest();
        request.evidence.impact.schemaDiff = "--- view v\n+++ /dev/null\n@@ -1,2 +0,0 @@\n--- old\n-SELECT 1\n";
        QVERIFY(renderReview(request).find("Schema\n  view v\n    │ --- old\n    │ -SELECT 1\n") != std::string::npos);
    }

    void putsRealCountsBesidePredictedOnes()
    {
        const model::Request request = test::exampleRequest();
        model::Outcome outcome{model::RequestState::Succeeded, "", request.evidence.impact.rows};
        outcome.rows[1].count = 22;
        outcome.rows[2].relation = "public.log";
        QVERIFY(renderRecord({{.state = outcome.state}, model::encode(request), {}, outcome}, {})
                    .ends_with("  public.teams: 1 deleted, as predicted\n"
                               "  public.documents: 22 deleted, 20 predicted\n"
                               "  public.log: 105 deleted, not predicted\n"
                               "  public.comments: none recorded as deleted, 105 predicted\n"));
    }

    void survivesEncodingAndReachesTheTerminalOnlyAsText()
    {
        const std::string bad = "\033[2J\nAccess rules hold";
        model::Request request = test::exampleRequest();
        request.evidence.impact = {.discards = {{0, bad, true, 1}},
                                   .schemaChanges = {{Action::Drop, bad, bad, true, bad}},
                                   .failure = model::RehearsalFailure{0, bad, bad},
                                   .locks = {{bad, bad}},
                                   .work = {{model::WorkKind::IndexBuild, bad, 1, std::nullopt, 3, 4}},
                                   .cautions = {{model::CautionKind::QueuesBehind, 1, bad}}};
        QVERIFY(model::decodeRequest(model::encode(request)) == request);
        const std::string text = renderReview(request);
        QVERIFY(text.find('\033') == std::string::npos);
        QVERIFY(text.find("\nAccess rules hold\n") == std::string::npos);
    }
};

COUNTERSIGN_TEST(RehearsalReportTest)

} // namespace countersign::report

#include "RehearsalReportTest.moc"

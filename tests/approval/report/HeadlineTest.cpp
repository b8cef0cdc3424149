#include "report/Headline.h"
#include "approval/Examples.h"
#include "support/Registry.h"

namespace countersign::report {

class HeadlineTest : public QObject {
    Q_OBJECT

    using Class = model::StatementClass;

    static model::Request requestFor(const std::string& sql, Class statementClass)
    {
        return {.statementClass = statementClass, .statements = {{sql, {}, {"public.t"}, statementClass}}};
    }

private slots:
    void countsCascadesApart()
    {
        COMPARE_TEXT(headline(test::exampleRequest()),
                     "Deletes 1 row of public.teams, and 125 more through foreign keys");
        COMPARE_TEXT(title(test::exampleRequest()), "Delete 126 rows");
    }

    void neverHidesDoubt()
    {
        model::Request request = test::exampleRequest();
        model::Impact& impact = request.evidence.impact;
        impact.rows[1].basis = model::Basis::Estimated;
        COMPARE_TEXT(title(request), "Delete about 126 rows");
        impact.rows[1] = {.relation = "public.documents", .through = "public.teams"};
        impact.rowsAreComplete = false;
        COMPARE_TEXT(headline(request), "Deletes 1 row of public.teams, and an unknown number more through foreign "
                                        "keys; other rows may change too");
        COMPARE_TEXT(title(request), "Delete uncounted rows, and more");
    }

    void saysARepeatedDeedOnce()
    {
        model::Request request{.statements = std::vector<model::Statement>(40, {.sql = "select f()"})};
        COMPARE_TEXT(headline(request), "Runs SQL of unknown effect, in 40 statements");
        COMPARE_TEXT(title(request), "Run SQL of unknown effect, and more");
    }

    void namesWhatADropLoses()
    {
        model::Request request = requestFor("drop table t", Class::Destructive);
        request.evidence.impact = {.rows = {{"public.t", model::RowAction::Delete, 1204, model::Basis::Counted}},
                                   .rowsAreComplete = true,
                                   .discards = {{0, "public.t", true}}};
        COMPARE_TEXT(headline(request), "Drops public.t, losing 1,204 rows");
        request.evidence.impact.rows.clear();
        request.evidence.impact.discards[0].dropsRelation = false;
        COMPARE_TEXT(headline(request), "Empties public.t, losing an unknown number of rows");
    }

    void aSmallDeleteDoesNotCoverForItsNeighbour()
    {
        model::Request request = test::exampleRequest();
        request.statements.push_back({"drop schema audit cascade", {}, {"audit"}, Class::Destructive});
        QVERIFY(headline(request).starts_with("Drops a schema (audit); deletes 1 row"));
        COMPARE_TEXT(title(request), "Drop a schema, and more");
    }

    void aLeakComesBeforeTheChangeThatCausesIt()
    {
        model::Request request = requestFor("ALTER POLICY p ON t USING (true)", Class::Access);
        request.evidence.access = {model::Verdict::Violated, "", {{model::FindingKind::Leak, "", "public.t"}}};
        COMPARE_TEXT(headline(request), "Leaks public.t; changes a policy (public.t)");
    }

    void commentsDoNotChooseTheWords()
    {
        COMPARE_TEXT(title(requestFor("/* /* */ create index */ -- x\rdrop view t", Class::Destructive)),
                     "Drop a view");
        COMPARE_TEXT(title(requestFor("create unique index on t (a)", Class::Schema)), "Create an index");
        COMPARE_TEXT(title(requestFor("create table t as select f()", Class::Opaque)), "Run SQL of unknown effect");
    }
};

COUNTERSIGN_TEST(HeadlineTest)

} // namespace countersign::report

#include "HeadlineTest.moc"

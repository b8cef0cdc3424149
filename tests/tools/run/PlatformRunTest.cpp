#include "run/GateRun.h"
#include "support/Registry.h"
#include "support/SupabaseProject.h"

namespace countersign::run {

class PlatformRunTest : public QObject {
    Q_OBJECT

private slots:
    void aToolsStoragePolicyIsRehearsedAndRuns()
    {
        const test::SupabaseProject project;
        test::Gate gate(project.url(), test::SupabaseProject::withTwin());
        const auto migrate = [](const std::string& url) {
            postgres::Connection tool(url);
            tool.query("begin");
            tool.query("create table avatars (owner_id uuid references auth.users)");
            tool.query("create policy own on storage.objects as restrictive using (owner = auth.uid())");
            tool.query("commit");
        };

        GateRun run(gate.url(), "a tool", std::stop_token());
        migrate(run.rehearsalUrl());
        run.propose("");
        const auto held = gate.nextPending();
        QVERIFY(held.request.evidence.impact.isRehearsed);
        QCOMPARE(held.request.statementClass, model::StatementClass::Access);
        QCOMPARE(project.value("select count(*) from pg_policy where polname = 'own'"), "0");

        gate.approve(held);
        while (run.status().stage == model::RunStatus::Stage::Waiting) {
            run.refresh();
        }
        migrate(run.runUrl());
        QCOMPARE(project.value("select count(*) from pg_policy where polname = 'own'"), "1");
    }

    void onlyTheUsersEventTriggersAreFollowed()
    {
        const test::SupabaseProject project;
        const auto checked = [&] {
            const test::Gate gate(project.url());
            return postgres::Connection(gate.url())
                .query("select countersign.check('create table t ()')")
                .rows.at(0)
                .at(0)
                .value_or("");
        };
        QVERIFY(checked().find("opaque") == std::string::npos);
        project.execute("create function extensions.watch() returns event_trigger language plpgsql "
                        "as $$ begin execute tg_tag; end $$");
        postgres::Connection(project.superuserUrl())
            .query("create event trigger watch on ddl_command_end execute function extensions.watch()");
        QVERIFY(checked().find("opaque") != std::string::npos);
    }

    void whatASuperuserLoginCouldHaveMadeIsNotThePlatforms()
    {
        const test::SupabaseProject project;
        postgres::Connection(project.superuserUrl()).executeScript(R"(
            create function extensions.watch() returns event_trigger language plpgsql as 'begin execute tg_tag; end';
            create event trigger watch on ddl_command_end execute function extensions.watch())");
        const test::Gate gate(project.superuserUrl());
        const auto checked = postgres::Connection(gate.url()).query("select countersign.check('create table t ()')");
        QVERIFY(checked.rows.at(0).at(0).value_or("").find("opaque") != std::string::npos);
    }
};

COUNTERSIGN_TEST(PlatformRunTest)

} // namespace countersign::run

#include "PlatformRunTest.moc"

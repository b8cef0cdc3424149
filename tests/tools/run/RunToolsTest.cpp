#include "model/ApprovalRules.h"
#include "support/Registry.h"
#include "tools/VerifyEnds.h"
#include "tools/run/Migrating.h"

namespace countersign::run {

class RunToolsTest : public QObject {
    Q_OBJECT

    static constexpr std::chrono::minutes toolPatience{3};

    static std::string nodeProgram(const std::string& name)
    {
        return test::sourcePath("build/node/node_modules/.bin/" + name);
    }

    static os::Completion endOf(os::Process& command)
    {
        const int status = command.waitFor(toolPatience).value_or(-1);
        return {status, command.output(), command.errors()};
    }

    /// The request, or else all that the command has said.
    test::HeldRequest requestOf(os::Process& command)
    {
        while (command.errors().find("Waiting for the operator") == std::string::npos) {
            if (command.waitFor(std::chrono::milliseconds(50))) {
                throw std::runtime_error(command.errors());
            }
        }
        return m_scene->gate.nextPending();
    }

    os::Command psql(std::string_view script) const
    {
        m_scene->write("change.sql", script);
        return m_scene->run(
            {test::postgresProgram("psql"), "{url}", "-X", "-v", "ON_ERROR_STOP=1", "-f", "change.sql"});
    }

    QString value(std::string_view sql) const { return QString::fromStdString(m_scene->database.value(sql)); }

    std::optional<test::Migrating> m_scene;

private slots:
    void init() { m_scene.emplace(); }
    void cleanup() { m_scene.reset(); }

    void knexAsksOnceForEachRun()
    {
        m_scene->write("knexfile.js", "module.exports = {client: 'pg', connection: process.env.DATABASE_URL};");
        m_scene->write("migrations/1_notes.js", R"(exports.down = async () => {};
            exports.up = async knex => {
                await knex.schema.createTable('notes', table => { table.increments(); table.text('body'); });
                await knex.raw('create index notes_body on notes (body)');
            };)");
        const auto knex = m_scene->run({nodeProgram("knex"), "migrate:latest"});
        os::Process first(knex);
        const auto held = requestOf(first);
        QVERIFY(held.request.toolRun.value().command.ends_with("knex migrate:latest"));
        QVERIFY(held.request.claims.reason == "As the ticket asks");
        QVERIFY(held.request.evidence.impact.schemaDiff.find("notes_body") != std::string::npos);
        QVERIFY(held.request.statements.back().isBookkeeping);
        QCOMPARE(value("select to_regclass('knex_migrations')"), "NULL");
        m_scene->gate.approve(held);
        VERIFY_ENDS(endOf(first), 0, "Batch 1 run: 1 migrations");
        QCOMPARE(m_scene->requests(), 1U);
        QCOMPARE(m_scene->gate.record(held.id).summary.state, model::RequestState::Succeeded);

        // Only the copied history keeps the rehearsal from making the table again.
        m_scene->write("migrations/2_rename.js", R"(exports.down = async () => {};
            exports.up = knex => knex('items').where('id', '<=', 3).update({name: 'early'});)");
        os::Process second(knex);
        const auto next = requestOf(second);
        QCOMPARE(next.request.toolRun.value().historyTables,
                 (std::vector<std::string>{"public.knex_migrations", "public.knex_migrations_lock"}));
        m_scene->gate.approve(next, model::proposedRowCap(next.request));
        VERIFY_ENDS(endOf(second), 0, "Batch 2 run: 1 migrations");
        QCOMPARE(m_scene->requests(), 2U);
        QCOMPARE(value("select count(*) from items where name = 'early'"), "3");
        QCOMPARE(value("select string_agg(id || name, ' ' order by id) from knex_migrations"),
                 "11_notes.js 22_rename.js");
    }

    void supabasePushesTwoMigrationsWithOneApproval()
    {
        m_scene->write("supabase/migrations/20260101000000_notes.sql",
                       "create table notes (id int primary key);\nalter table notes enable row level security;\n");
        m_scene->write("supabase/migrations/20260102000000_body.sql", "alter table notes add column body text;\n");
        os::Process push(m_scene->run({nodeProgram("supabase"), "db", "push", "--yes", "--db-url", "{url}"}));
        m_scene->gate.approve(requestOf(push));
        VERIFY_ENDS(endOf(push), 0, "succeeded");
        QCOMPARE(m_scene->requests(), 1U);
        QCOMPARE(value("select string_agg(name, ' ' order by version) from supabase_migrations.schema_migrations"),
                 "notes body");
        QCOMPARE(value("select count(body) from notes"), "0");
    }

    void psqlRunsAFileWithItsTransactionsAndSettings()
    {
        m_scene->gate.configure({.hasTwin = true, .accessRules = R"(personas.anon.role = "anon"
                                                                    tables."shop.shirts".anon.select = true)"});
        m_scene->gate.reload();
        os::Process command(psql("create schema shop; set search_path = shop;\n"
                                 "create type size as enum ('s'); alter type size add value 'm';\n"
                                 "begin; create table shirts (fit size default 'm'); insert into shirts default values;"
                                 "commit; grant usage on schema shop to anon; grant select on shirts to anon;\n"
                                 "delete from public.items where id <= 4;"));
        const auto held = requestOf(command);
        QVERIFY(held.request.evidence.impact.schemaDiff.find("shop.shirts") != std::string::npos);
        QCOMPARE(held.request.evidence.access.verdict, model::Verdict::Holds);
        QCOMPARE(value("select count(*) from pg_locks l join pg_stat_activity a using (pid) "
                       "where a.application_name in ('psql', 'countersign run')"),
                 "0");
        m_scene->gate.approve(held);
        VERIFY_ENDS(endOf(command), 0, "DELETE 4");
        QVERIFY(command.output().find("DELETE 0") == std::string::npos);
        QCOMPARE(m_scene->requests(), 1U);
        QCOMPARE(value("select fit from shop.shirts"), "m");
    }

    void aFailureHalfwayIsReportedAsSuch()
    {
        os::Process command(psql("create table notes (); create index concurrently on items (name);\n"
                                 "alter table items add unique (name); drop table notes;"));
        const auto held = requestOf(command);
        m_scene->gate.approve(held);
        const auto index = m_scene->gate.nextPending();
        QVERIFY(index.request.runsAlone);
        m_scene->gate.approve(index);
        VERIFY_ENDS(endOf(command), 3, "Of its 3 changes, at least 1 took effect");
        QCOMPARE(m_scene->gate.record(held.id).summary.state, model::RequestState::Failed);
        QCOMPARE(value("select to_regclass('notes')"), "notes");
    }

    void aRejectionOrAnInterruptionRunsNothing()
    {
        os::Process rejected(psql("delete from items"));
        m_scene->gate.reject(requestOf(rejected), "We still sell those");
        VERIFY_ENDS(endOf(rejected), 1, "We still sell those");

        os::Process interrupted(psql("delete from items"));
        const auto held = requestOf(interrupted);
        interrupted.signal(SIGINT);
        VERIFY_ENDS(endOf(interrupted), 1, "is withdrawn");
        m_scene->gate.awaitState(held.id, model::RequestState::Withdrawn);
        QCOMPARE(value("select count(*) from items"), "10");
    }

    void asksNothingOfAToolThatFailsOrOnlyReads()
    {
        VERIFY_ENDS(os::run(psql("delete from items; alter table absent add x int"), toolPatience), 3,
                    "\"absent\" does not exist");
        VERIFY_ENDS(os::run(psql("select 'rows: ' || count(*) from items"), toolPatience), 0, "rows: 10");
        VERIFY_ENDS(os::run(m_scene->run({"no such tool"})), 2, "no program \"no such tool\"");
        VERIFY_ENDS(os::run(m_scene->run({})), 2, "COMMAND");
        QCOMPARE(m_scene->requests(), 0U);
    }
};

COUNTERSIGN_TEST(RunToolsTest)

} // namespace countersign::run

#include "RunToolsTest.moc"

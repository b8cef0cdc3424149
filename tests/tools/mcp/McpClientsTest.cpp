#include "os/Files.h"
#include "support/Gate.h"
#include "support/Postgres.h"
#include "support/Registry.h"
#include "support/SupabaseProject.h"
#include "tools/VerifyEnds.h"

namespace countersign::mcp {

/// The scenarios in node/, each with an official client, the real server and a real gate.
class McpClientsTest : public QObject {
    Q_OBJECT

    static os::Completion play(const std::string& scenario, const std::string& client, test::Gate::Options options,
                               std::string_view setUp = "select")
    {
        const test::Database database(test::Database::Content::Fixture);
        database.execute(setUp);
        options.accessRules = os::readFile(test::sourcePath("tests/corpus/access.toml"));
        return play(scenario, client, test::Gate(database.url(), options));
    }

    static os::Completion play(const std::string& scenario, const std::string& client, const test::Gate& gate)
    {
        os::Command command = gate.command({});
        command.arguments = {test::sourcePath("tests/tools/mcp/node") / scenario, client, command.program,
                             gate.sshKeyFile()};
        command.program = "node";
        command.environment["NODE_PATH"] = test::sourcePath("build/node/node_modules");
        return os::run(command, std::chrono::minutes(4));
    }

private slots:
    void aLeakIsRejectedRepairedAndApplied_data()
    {
        QTest::addColumn<QString>("client");
        for (const char* client : {"sdk", "client-stateless"}) {
            QTest::newRow(client) << client;
        }
    }

    void aLeakIsRejectedRepairedAndApplied()
    {
        QFETCH(const QString, client);
        VERIFY_ENDS(play("story.js", client.toStdString(), {.hasTwin = true}), 0, "");
    }

    void readsPassInSupabasesShapes() { VERIFY_ENDS(play("reads.js", "client-stateless", {.hasTwin = true}), 0, ""); }

    void aSupabaseProjectGetsItsVerdictsAndKeepsItsSecrets()
    {
        const test::SupabaseProject project;
        project.execute(os::readFile(test::sourcePath("tests/tools/mcp/supabase/project.sql")));
        const auto rules = os::readFile(test::sourcePath("tests/tools/mcp/supabase/access.toml"));
        const test::Gate gate(project.url(), test::SupabaseProject::withTwin({.accessRules = rules}));
        VERIFY_ENDS(play("supabase.js", "sdk", gate), 0, "");
    }

    void aHeldQueryOutlivesItsCall() { VERIFY_ENDS(play("holds.js", "sdk", {.holdTimeout = "1s"}), 0, ""); }

    void firstMigrationsTakeTurns() { VERIFY_ENDS(play("first_migrations.js", "sdk", {.hasTwin = true}), 0, ""); }

    void aMigrationIsRecordedOnceOrNotAtAll()
    {
        VERIFY_ENDS(play("migrations.js", "client", {.hasTwin = true},
                         "create schema supabase_migrations;"
                         "create table supabase_migrations.schema_migrations (version text primary key);"
                         "insert into supabase_migrations.schema_migrations values ('1')"),
                    0, "");
    }
};

COUNTERSIGN_TEST(McpClientsTest)

} // namespace countersign::mcp

#include "McpClientsTest.moc"

#include "Household.h"
#include "support/Gate.h"
#include "support/Postgres.h"
#include "support/Registry.h"
#include "support/SupabaseProject.h"
#include "tools/VerifyEnds.h"

#include <QJsonDocument>
#include <QJsonObject>

namespace countersign::doctor {

class DoctorCommandTest : public QObject {
    Q_OBJECT

    /// Its PATH has ssh-add, and no sudo.
    static os::Completion doctor(const test::Household& household, std::vector<std::string> arguments)
    {
        const auto programs = household.folder.path() / "bin";
        if (std::filesystem::create_directory(programs)) {
            std::filesystem::create_symlink(os::findProgram("ssh-add").value(), programs / "ssh-add");
        }
        arguments.insert(arguments.begin(), "doctor");
        os::Command command{.program = test::builtProgram("countersign"),
                            .arguments = std::move(arguments),
                            .environment = {household.environment.begin(), household.environment.end()},
                            .inheritsEnvironment = false,
                            .directory = household.project};
        command.environment["PATH"] = programs;
        // Otherwise it would fall back on an installed gate's.
        command.environment["COUNTERSIGN_CONFIG"] = household.home / "gate.toml";
        if (const char* told = std::getenv("COUNTERSIGN_POSTGRES_BIN")) {
            command.environment["COUNTERSIGN_POSTGRES_BIN"] = told;
        }
        return os::run(command);
    }

    /// The status of one check, then all that it says.
    static QString checkOf(const test::Household& household, const test::Gate& gate, const char* name)
    {
        const os::Completion ended =
            doctor(household, {"--json", "--socket", gate.socket(), "--config", gate.configFile()});
        const QJsonValue check = QJsonDocument::fromJson(ended.output.c_str())["checks"][name];
        return check["status"].toString() + ' ' + QJsonDocument(check.toObject()).toJson(QJsonDocument::Compact) +
               ended.errors.c_str();
    }

    static bool says(const QString& check, const char* status, const QString& words = {})
    {
        const bool fits = check.startsWith(status) && check.contains(words);
        if (!fits) {
            qWarning().noquote() << check;
        }
        return fits;
    }

    /// A login of its own on the server, which owns the database.
    static std::string loginTo(const test::Database& database, const std::string& role, const std::string& more = {})
    {
        postgres::Connection(database.superuserUrl())
            .executeScript("CREATE ROLE " + role + " LOGIN PASSWORD 'CANARY' " + more + "; ALTER DATABASE " +
                           database.name() + " OWNER TO " + role);
        return test::server().url(role, "CANARY", database.name());
    }

private slots:
    void findsTheUrlThatGoesRoundARunningGate()
    {
        const test::Database database(test::Database::Content::Empty);
        const std::string url = loginTo(database, "modest");
        test::Gate gate(url, {.hasTwin = true});
        test::Household household;
        household.environment["COUNTERSIGN_URL"] = gate.url();
        for (const char* check : {"credentials", "keys", "role", "twin"}) {
            QVERIFY(says(checkOf(household, gate, check), "clean"));
        }
        QVERIFY(says(checkOf(household, gate, "separation"), "found", "your user"));

        const auto file = household.write(".env", "A=1\nDATABASE_URL=" + url + "\n");
        household.environment["DIRECT_URL"] = url;
        const os::Completion text = doctor(household, {"--socket", gate.socket()});
        VERIFY_ENDS(text, 1, file.string() + ", line 2\n    A password here reaches target app directly.");
        VERIFY_ENDS(text, 1, "the variable DIRECT_URL");
        const os::Completion json = doctor(household, {"--socket", gate.socket(), "--json"});
        QCOMPARE(QJsonDocument::fromJson(json.output.c_str())["status"].toString(), "found");
        QVERIFY(!QString::fromStdString(text.output + text.errors + json.output + json.errors).contains("CANARY"));

        gate.stop();
        QVERIFY(says(checkOf(household, gate, "credentials"), "found", file.c_str()));
        QVERIFY(says(checkOf(household, gate, "twin"), "clean"));
    }

    void theGateTellsItsFilesAndNoSecret()
    {
        const test::Database database(test::Database::Content::Empty);
        const test::Gate gate(loginTo(database, "discreet"), {.accessRules = ""});
        const model::Installation installation = gate.connect().installation();
        using Kind = model::GateFile::Kind;
        const std::vector<model::GateFile> files{
            {Kind::Configuration, gate.configFile()},
            {Kind::Secret, gate.folder() / "target.url"},
            {Kind::Approvers, gate.approversFile()},
            {Kind::State, gate.ledger().parent_path()},
            {Kind::Rules, gate.rulesFile()},
            {Kind::Program, std::filesystem::canonical(test::builtProgram("countersign-gate"))}};
        QVERIFY(installation.files == files);
        const model::TargetAddress target{"app", {{"127.0.0.1", test::server().port()}}, database.name(), "discreet"};
        QVERIFY(installation.targets == std::vector{target});
        QVERIFY(control::encode(control::Reply{1, installation}).find("CANARY") == std::string::npos);
        QVERIFY_THROWS_EXCEPTION(control::ClientError, gate.connect().examineTarget("other"));

        os::writeFile(gate.configFile(), "not TOML");
        QVERIFY(!gate.connect().installation().hasAllFiles);
    }

    void namesEachPowerWithOrWithoutAGate()
    {
        const test::Database database(test::Database::Content::Empty);
        postgres::Connection superuser(database.superuserUrl());
        superuser.executeScript("CREATE ROLE maker CREATEROLE");
        test::Gate gate(loginTo(database, "strong", "CREATEDB IN ROLE maker, pg_read_server_files"));
        const test::Household household;
        const QString running = checkOf(household, gate, "role");
        QVERIFY(says(running, "found", "ALTER ROLE strong NOCREATEDB"));
        QVERIFY(says(running, "found", "can become maker, which has CREATEROLE"));
        QVERIFY(says(running, "found", "REVOKE pg_read_server_files FROM strong"));
        QVERIFY(says(checkOf(household, gate, "twin"), "found", "Remove `twin = false`"));

        gate.stop();
        QCOMPARE(checkOf(household, gate, "role"), running);
        superuser.executeScript("GRANT postgres TO maker");
        VERIFY_ENDS(doctor(household, {"--config", gate.configFile()}), 1, "can become postgres, which has SUPERUSER");
    }

    void saysWhichPostgresTheTwinNeeds()
    {
        const test::Database database(test::Database::Content::Empty);
        const test::Gate gate(database.url(), {.hasTwin = true, .targetToml = "postgres_bin = \"nowhere\""});
        const int version = database.connect().serverVersion() / 10'000;
        QVERIFY(says(checkOf({}, gate, "twin"), "found", "Install the package postgresql-" + QString::number(version)));
    }

    void seesAServerThatAsksForNoPasswordOrIsDown()
    {
        postgres::ScratchServer server({.reach = postgres::ScratchServer::Reach::Loopback});
        server.stop();
        os::writeFile(server.dataFolder() / "pg_hba.conf", "local all all trust\nhost all all 127.0.0.1/32 trust\n");
        server.start();
        const test::Gate gate(server.superuserUrl());
        QVERIFY(says(checkOf({}, gate, "role"), "found", "with no password"));
        server.stop();
        QVERIFY(says(checkOf({}, gate, "role"), "unknown", "could not be examined"));
    }

    void acceptsWhatSupabaseGivesPostgres()
    {
        const test::SupabaseProject project;
        const test::Gate gate(project.url());
        QVERIFY(says(checkOf({}, gate, "role"), "clean", "Supabase gives `postgres` CREATEROLE"));
    }

    void findsAnEnrolledKeyThatNeedsNoPassphrase()
    {
        const test::Database database(test::Database::Content::Empty);
        const test::Gate gate(database.url());
        test::Household household;
        const auto keygen = [](std::vector<std::string> arguments) {
            return os::run({.program = "ssh-keygen", .arguments = std::move(arguments)}).status;
        };
        const auto key = household.write("~/.ssh/approver", os::readFile(gate.sshKeyFile()));
        QCOMPARE(keygen({"-q", "-t", "ed25519", "-N", "", "-f", household.home / ".ssh/id_ed25519"}), 0);
        QVERIFY(says(checkOf(household, gate, "keys"), "found", key.c_str()));
        QCOMPARE(keygen({"-p", "-N", "a passphrase", "-f", key}), 0);
        QVERIFY(says(checkOf(household, gate, "keys"), "clean"));

        const auto copy = household.write("deploy/key", os::readFile(gate.sshKeyFile()));
        QVERIFY(says(checkOf(household, gate, "keys"), "found", copy.c_str()));
        std::filesystem::remove(copy);

        const std::string socket = household.folder.path() / "agent";
        const os::Process agent({.program = "ssh-agent", .arguments = {"-D", "-a", socket}});
        const os::Command add{
            .program = "ssh-add", .arguments = {gate.sshKeyFile()}, .environment = {{"SSH_AUTH_SOCK", socket}}};
        QVERIFY(QTest::qWaitFor([&] { return os::run(add).status == 0; }, 60'000));
        household.environment["SSH_AUTH_SOCK"] = socket;
        QVERIFY(says(checkOf(household, gate, "keys"), "found", "the SSH agent"));
    }

    void withNothingToGoByAllIsUnknown()
    {
        const test::Household household;
        const std::string socket = household.home / "control.sock";
        VERIFY_ENDS(doctor(household, {"--socket", socket}), 3, "In all: 5 unknown.");
        const auto broken = household.write("gate.toml", "[targets.app]\nurl = postgres://bob:CANARY@localhost/app\n");
        const os::Completion misread = doctor(household, {"--socket", socket, "--config", broken});
        VERIFY_ENDS(misread, 3, "line 2: not valid TOML");
        QVERIFY(misread.output.find("CANARY") == std::string::npos);
        VERIFY_ENDS(doctor(household, {"--socket", socket, "--config", "none.toml"}), 2,
                    "no configuration at none.toml");
        VERIFY_ENDS(doctor(household, {"--socket", socket, "nowhere"}), 2, "nowhere");
    }
};

COUNTERSIGN_TEST(DoctorCommandTest)

} // namespace countersign::doctor

#include "DoctorCommandTest.moc"

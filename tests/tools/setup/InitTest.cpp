#include "../VerifyEnds.h"
#include "Newcomer.h"
#include "control/Client.h"
#include "os/FileDescriptor.h"
#include "os/Files.h"
#include "setup/ConfigFile.h"
#include "signing/SigningKey.h"
#include "support/Leftover.h"
#include "support/Postgres.h"
#include "support/Registry.h"

#include <QScopeGuard>

#include <poll.h>
#include <sys/socket.h>
#include <sys/un.h>

namespace countersign::test {

/// What `init` does with no terminal, beyond writing the configuration.
class InitTest : public QObject {
    Q_OBJECT

    [[nodiscard]] std::filesystem::path rulesFile() const { return m_user->folder() / "app.access.toml"; }

    Database m_database;
    std::optional<Newcomer> m_user;

private slots:
    void init() { m_user.emplace(); }

    void leadsAScriptToAFirstApproval_data()
    {
        QTest::addColumn<QString>("mode");
        QTest::newRow("strict") << "strict";
        QTest::newRow("write") << "write";
    }

    void leadsAScriptToAFirstApproval()
    {
        QFETCH(const QString, mode);
        const std::string key = m_user->home() / "id";
        os::run({.program = "ssh-keygen", .arguments = {"-t", "ed25519", "-N", "", "-f", key}});
        const auto result = os::run(m_user->init(
            {"--mode", mode.toStdString(), "--approver", "alice", "--key", key + ".pub"}, m_database.url()));
        VERIFY_ENDS(result, 0, "The gate is running");
        const Leftover gate(std::stoi(captured("kill (\\d+)", result.output)));
        VERIFY_ENDS(result, 0, "Built the twin");
        VERIFY_ENDS(result, 0, " for alice.");
        QVERIFY(result.output.ends_with(" doctor\n"));
        QVERIFY(os::readFile(rulesFile()).find("unconfirmed = true") != std::string::npos);

        const std::string socket = m_user->config().controlSocket;
        control::Client client(socket);
        client.subscribe();
        os::Process psql({.program = postgresProgram("psql"),
                          .arguments = {"-X", captured("psql '(\\S+)'", result.output), "-c",
                                        captured("psql .* -c \"(.*)\"", result.output)}});
        auto change = client.nextChange(std::chrono::minutes(2));
        while (change && change->state != model::RequestState::Pending) {
            change = client.nextChange(std::chrono::minutes(2));
        }
        QVERIFY2(change, psql.errors().c_str());
        const auto approval =
            os::run(m_user->command({"approve", change->id, "--confirm", "app", "--ssh-key", key, "--socket", socket}));
        QVERIFY2(approval.status == 0, approval.errors.c_str());
        QVERIFY2(psql.wait() == 0, psql.errors().c_str());
    }

    void saysWhichPostgresToInstall()
    {
        auto command = m_user->init({}, m_database.url());
        command.environment["COUNTERSIGN_POSTGRES_BIN"] = m_user->home();
        const auto result = os::run(command);
        const std::string major = m_database.value("select current_setting('server_version_num')::int / 10000");
        VERIFY_ENDS(result, 0, "The gate is running");
        const Leftover gate(std::stoi(captured("kill (\\d+)", result.output)));
        VERIFY_ENDS(result, 0, "Install the package postgresql-" + major + ", from apt.postgresql.org");
        VERIFY_ENDS(result, 0, "Drafted the access rules");
        VERIFY_ENDS(result, 0, "Nobody can approve yet");
    }

    void losesNothingWhenTheRulesCannotBeDrafted()
    {
        const Database closed;
        postgres::Connection(closed.superuserUrl()).query("revoke select on pg_catalog.pg_policy from public");
        VERIFY_ENDS(os::run(m_user->init({"--no-start"}, closed.url())), 0, "could not be drafted: ");
        QCOMPARE(m_user->config().targets.at("app").url, closed.url());
        QVERIFY(os::readFile(rulesFile()).starts_with("# Who may"));
    }

    void keepsRulesThatAreThere()
    {
        std::filesystem::create_directory(m_user->folder());
        os::writeFile(rulesFile(), "# mine\n");
        VERIFY_ENDS(os::run(m_user->init({"--no-start"}, m_database.url())), 0, "Kept the access rules");
        QCOMPARE(os::readFile(rulesFile()), "# mine\n");
    }

    void writesNothingForABadKeyOrName()
    {
        const std::string key = signing::SigningKey::generate().publicKey().toOpenSsh();
        VERIFY_ENDS(os::run(m_user->init({"--key", m_user->home() / "none.pub"}, m_database.url())), 1, "No such file");
        VERIFY_ENDS(os::run(m_user->init({"--key", key, "--approver", "a\nb"}, m_database.url())), 1, "name");
        VERIFY_ENDS(os::run(m_user->init({"--operator", "alice"}, m_database.url())), 2, "--system");
        QVERIFY(std::filesystem::is_empty(m_user->home()));
    }

    void leavesNoFileWhenInterruptedAtTheLogin()
    {
        const os::TemporaryDirectory folder;
        os::FileDescriptor silentServer(::socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0));
        sockaddr_un address = {.sun_family = AF_UNIX};
        (folder.path() / ".s.PGSQL.5432").native().copy(address.sun_path, sizeof address.sun_path - 1);
        QCOMPARE(::bind(silentServer.get(), reinterpret_cast<const sockaddr*>(&address), sizeof address), 0);
        QCOMPARE(::listen(silentServer.get(), 1), 0);

        os::Process program(
            m_user->init({"--no-start"}, "postgresql://migrator:secret@:5432/app?host=" + folder.path().string()));
        pollfd login = {.fd = silentServer.get(), .events = POLLIN};
        QVERIFY2(::poll(&login, 1, 120'000) == 1, program.errors().c_str());
        program.signal(SIGINT);
        silentServer.close();
        QCOMPARE(program.wait(), 1);
        QVERIFY(std::filesystem::is_empty(m_user->home()));
    }

    void theUsersOwnGateIsFoundOnlyInPlaceOfAnInstalledOne()
    {
        const auto restore = qScopeGuard([before = qgetenv("XDG_CONFIG_HOME")] { qputenv("XDG_CONFIG_HOME", before); });
        qputenv("XDG_CONFIG_HOME", m_user->home().c_str());
        qunsetenv("COUNTERSIGN_CONFIG");
        const auto installedSocket = m_user->home() / "installed.sock";
        const auto installedConfig = m_user->home() / "installed.toml";
        QVERIFY(control::defaultSocket(installedSocket) == installedSocket);
        QVERIFY(setup::configPath({}, installedConfig) == m_user->configFile());
        os::writeFile(installedConfig, "");
        QVERIFY(setup::configPath({}, installedConfig) == installedConfig);
        QVERIFY(setup::configPath("/named.toml", installedConfig) == "/named.toml");

        QCOMPARE(os::run(m_user->init({"--no-start"}, m_database.url())).status, 0);
        QVERIFY(setup::configPath({}, installedConfig) == m_user->configFile());
        QVERIFY(control::defaultSocket(installedSocket) == m_user->config().controlSocket);
        os::writeFile(installedSocket, "");
        QVERIFY(control::defaultSocket(installedSocket) == installedSocket);
    }
};

COUNTERSIGN_TEST(InitTest)

} // namespace countersign::test

#include "InitTest.moc"

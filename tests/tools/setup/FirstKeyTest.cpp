#include "Newcomer.h"
#include "control/Client.h"
#include "os/Files.h"
#include "support/Keyring.h"
#include "support/Leftover.h"
#include "support/Postgres.h"
#include "support/Registry.h"
#include "support/Terminal.h"

namespace countersign::test {

/// `init` on a terminal with no display.
class FirstKeyTest : public QObject {
    Q_OBJECT

    static constexpr const char* ownPassphrase = "correct horse battery staple";

    [[nodiscard]] static os::Command with(const Keyring& keyring, os::Command command)
    {
        command.environment.merge(keyring.environment());
        return command;
    }

    void startInit(const Keyring& keyring)
    {
        auto command = with(keyring, m_user->init({"--approver", "alice"}));
        // No twin can be built from there, which saves its time.
        command.environment["COUNTERSIGN_POSTGRES_BIN"] = m_user->home();
        m_terminal.emplace(command).answer("The database's URL", m_database.url());
        m_terminal->await("Start it again");
        m_gate.emplace(std::stoi(m_terminal->find("kill (\\d+)")));
    }

    [[nodiscard]] std::string enrolled() const
    {
        std::string lines;
        for (const auto& approver : control::Client(m_user->config().controlSocket).hello().approvers) {
            lines += approver.name + ' ' + approver.key.toOpenSsh() + '\n';
        }
        return lines;
    }

    Database m_database{Database::Content::Empty};
    std::optional<Newcomer> m_user;
    std::optional<Terminal> m_terminal;
    std::optional<Leftover> m_gate;

private slots:
    void init() { m_user.emplace(); }

    void cleanup()
    {
        m_terminal.reset();
        m_gate.reset();
    }

    void makesAKeyInTheKeychain()
    {
        const Keyring keyring;
        startInit(keyring);
        m_terminal->answer("Make a key here", "");
        m_terminal->answer("Choose a passphrase", "abc");
        m_terminal->answer("Try again?", "y");
        m_terminal->answer("Choose a passphrase", ownPassphrase);
        m_terminal->answer("Type it again", ownPassphrase);
        QCOMPARE(m_terminal->status(), 0);
        QCOMPARE(enrolled(), "alice " + os::run(with(keyring, m_user->command({"key", "show"}))).output);
        QCOMPARE(m_terminal->find("(migrator:migrator|horse)"), "");
    }

    void enrolsAKeyThatIsThereOnlyWithItsPassphrase()
    {
        const Keyring keyring;
        const auto made = os::run(with(keyring, m_user->command({"key", "create"}, ownPassphrase)));
        startInit(keyring);
        m_terminal->answer("Enrol it?", "yes");
        m_terminal->answer("Passphrase of", "another passphrase");
        m_terminal->await("wrong passphrase");
        QCOMPARE(enrolled(), "");
        m_terminal->answer("Try again?", "");
        m_terminal->answer("Passphrase of", ownPassphrase);
        QCOMPARE(m_terminal->status(), 0);
        QCOMPARE(enrolled(), "alice " + made.output);
    }

    void takesAnSshKeyWhereThereIsNoKeychain()
    {
        const Keyring keyring(Keyring::Service::Absent);
        const std::string key = m_user->home() / "id";
        os::run({.program = "ssh-keygen", .arguments = {"-t", "ed25519", "-N", "", "-C", "", "-f", key}});
        startInit(keyring);
        m_terminal->answer("Its .pub file", key);
        m_terminal->await("that is a private key");
        m_terminal->answer("Its .pub file", key + ".pub");
        QCOMPARE(m_terminal->status(), 0);
        QCOMPARE(enrolled(), "alice " + captured("(ssh-ed25519 \\S+)", os::readFile(key + ".pub")) + '\n');
    }

    void canLeaveItForLater()
    {
        const Keyring keyring;
        startInit(keyring);
        m_terminal->answer("Make a key here", "n");
        m_terminal->answer("Its .pub file", "");
        m_terminal->await("Nobody can approve yet");
        QCOMPARE(m_terminal->status(), 0);
        QCOMPARE(enrolled(), "");
    }
};

COUNTERSIGN_TEST(FirstKeyTest)

} // namespace countersign::test

#include "FirstKeyTest.moc"

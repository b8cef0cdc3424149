#include "setup/SystemGate.h"
#include "../VerifyEnds.h"
#include "Newcomer.h"
#include "os/Files.h"
#include "postgres/Url.h"
#include "setup/Error.h"
#include "signing/SigningKey.h"
#include "support/Pooler.h"
#include "support/Registry.h"
#include "support/Terminal.h"

#include <fmt/format.h>

#include <unistd.h>

namespace countersign::test {

/// The installed layout, below a temporary folder. Under root `nobody` is the gate's user, and otherwise the caller.
class SystemGateTest : public QObject {
    Q_OBJECT

    using Perms = std::filesystem::perms;

    static os::User unprivilegedUser()
    {
        return os::isRoot() ? os::findUser("nobody").value() : os::User{.id = ::geteuid(), .group = ::getegid()};
    }

    static std::string ownership(uid_t user, gid_t group, Perms mode)
    {
        return fmt::format("{}:{} {:o}", user, group, static_cast<unsigned>(mode));
    }

    static std::string ownership(const std::filesystem::path& file)
    {
        const auto found = setup::ownershipOf(file);
        return ownership(found.user, found.group, found.mode);
    }

    [[nodiscard]] const std::filesystem::path& root() const { return m_user->home(); }
    [[nodiscard]] std::filesystem::path configFolder() const { return root() / "etc/countersign"; }
    [[nodiscard]] std::filesystem::path stateFolder() const { return root() / "var/lib/countersign"; }

    [[nodiscard]] config::Config install(const std::string& url) const
    {
        const setup::SystemAccounts accounts{.gate = m_gateUser, .operators = ::getegid()};
        auto config = setup::initialize(setup::inSystemFolders({.target = {.url = url}}, accounts, root())).config;
        // Whatever the umask.
        for (const char* folder : {".", "etc", "var", "var/lib"}) {
            permissions(root() / folder, Perms(0755));
        }
        return config;
    }

    [[nodiscard]] os::Completion edit(std::vector<std::string> arguments, const std::string& input = {}) const
    {
        arguments.insert(arguments.end(), {"--config", configFolder() / "gate.toml"});
        return os::run(m_user->command(std::move(arguments), input));
    }

    /// `init --system` by a user who is not root, with a sudo that runs nothing and notes what it is given.
    [[nodiscard]] os::Command initThroughSudo(std::vector<std::string> options) const
    {
        os::writeFile(root() / "sudo",
                      "#!/bin/sh\necho \"$*\" >>arguments\nenv >>environment\ncat >>input\nexit \"${STATUS:-0}\"\n",
                      Perms(0755));
        copy_file(builtProgram("countersign"), root() / "program", std::filesystem::copy_options::skip_existing);
        permissions(root() / "program", Perms(0755));
        permissions(root(), os::isRoot() ? Perms::all : Perms::owner_all);
        options.insert(options.begin(), {"init", "--system"});
        auto command = m_user->command(std::move(options));
        command.program = root() / "program";
        command.directory = root();
        command.environment["HOME"] = root();
        command.environment["PATH"] = root().string() + ":/usr/bin:/bin";
        command.user = os::isRoot() ? std::optional(m_gateUser) : std::nullopt;
        return command;
    }

    const os::User m_gateUser = unprivilegedUser();
    Database m_database;
    std::optional<Newcomer> m_user;

private slots:
    void init() { m_user.emplace(); }

    void theGateCanReadItsConfigurationAndNotWriteIt()
    {
        const auto config = install(m_database.url());
        QCOMPARE(ownership(configFolder()), ownership(::geteuid(), m_gateUser.group, Perms(0750)));
        QCOMPARE(ownership(stateFolder()), ownership(m_gateUser.id, m_gateUser.group, Perms(0700)));
        QCOMPARE(ownership(root() / "run/countersign"), ownership(m_gateUser.id, ::getegid(), Perms(02750)));
        QVERIFY(config.stateDir == stateFolder());
        QVERIFY(config.controlSocket == root() / "run/countersign/control.sock");
        QVERIFY(config.targets.at("app").accessRules == stateFolder() / "app.access.toml");

        const std::string key = signing::SigningKey::generate().publicKey().toOpenSsh();
        VERIFY_ENDS(edit({"agent", "add", "second"}), 0, "postgresql://second:");
        VERIFY_ENDS(edit({"approver", "add", "alice", key}), 0, "Enrolled");
        for (const char* file : {"gate.toml", "allowed_signers", "app.url"}) {
            QCOMPARE(ownership(configFolder() / file), ownership(::geteuid(), m_gateUser.group, Perms(0640)));
        }
        QVERIFY_THROWS_EXCEPTION(setup::Error, std::ignore = install(m_database.url()));
    }

    void aFailedLoginLeavesNoFile()
    {
        const std::string wrong = postgres::withOptions(m_database.url(), {{"password", "wrong"}});
        QVERIFY_THROWS_EXCEPTION(setup::Error, std::ignore = install(wrong));
        QVERIFY(is_empty(configFolder()) && is_empty(stateFolder()));
    }

    void theGatesUserPreparesANewTarget()
    {
        std::ignore = install(m_database.url());
        VERIFY_ENDS(edit({"target", "add", "shop"}, m_database.url()), 0, "Drafted the access rules");
        const auto rules = config::load(configFolder() / "gate.toml").targets.at("shop").accessRules.value();
        QCOMPARE(ownership(rules), ownership(m_gateUser.id, m_gateUser.group, os::privateFile));
        QVERIFY(setup::ownershipOf(rules.parent_path()).user == m_gateUser.id);
        QCOMPARE(ownership(configFolder() / "shop.url"),
                 ownership(::geteuid(), m_gateUser.group, os::isRoot() ? Perms(0640) : os::privateFile));
    }

    void noLinkInTheRulesPlaceIsFollowed()
    {
        std::ignore = install(m_database.url());
        for (const auto& folder : {stateFolder(), configFolder()}) {
            create_symlink(root() / "elsewhere", folder / "shop.access.toml");
        }
        VERIFY_ENDS(edit({"target", "add", "shop"}, m_database.url()), 0, "Kept the access rules");
        QVERIFY(!exists(root() / "elsewhere"));
    }

    void sudoGetsTheUrlOnlyAsInput()
    {
        const std::string key = signing::SigningKey::generate().publicKey().toOpenSsh();
        auto command = initThroughSudo({"--target", "shop", "--operator", "alice", "--key", key});
        command.environment["COUNTERSIGN_DATABASE_URL"] = m_database.url();
        VERIFY_ENDS(os::run(command), 0, "doctor");
        QCOMPARE(os::readFile(root() / "input"), m_database.url() + '\n');
        const std::string arguments = os::readFile(root() / "arguments");
        QVERIFY((arguments + os::readFile(root() / "environment")).find(m_database.name()) == std::string::npos);
        QVERIFY2(arguments.find("init --system --privileged-half --operator=alice --target=shop") !=
                         std::string::npos &&
                     arguments.ends_with("--key=" + key + "\n-k\n"),
                 arguments.c_str());

        command.environment["STATUS"] = "1";
        const auto refused = os::run(command);
        QCOMPARE(refused.status, 1);
        QCOMPARE(refused.output, "");
    }

    void theOperatorIsAskedAboutTheAuthorityBeforeSudo()
    {
        const Pooler pooler(m_database);
        Terminal terminal(initThroughSudo({"--no-start"}));
        terminal.answer("The database's URL", pooler.url());
        terminal.answer("Type yes", "yes");
        QCOMPARE(terminal.status(), 0);
        QCOMPARE(captured("--fingerprint=(\\S+)", os::readFile(root() / "arguments")),
                 captured("=(\\S+)", pooler.fingerprint("root")));
    }

    void saysWhatIsMissingOrExcluded()
    {
        auto command = initThroughSudo({});
        command.environment["PATH"] = stateFolder();
        VERIFY_ENDS(os::run(command), 1, "sudo is not installed");
        VERIFY_ENDS(os::run(initThroughSudo({"--config", "gate.toml"})), 2, "excludes");
        VERIFY_ENDS(os::run(initThroughSudo({"--socket", "control.sock"})), 2, "excludes");
    }
};

COUNTERSIGN_TEST(SystemGateTest)

} // namespace countersign::test

#include "SystemGateTest.moc"

#include "Newcomer.h"
#include "config/Config.h"
#include "control/Client.h"
#include "os/Files.h"
#include "os/Loopback.h"
#include "postgres/Url.h"
#include "setup/GateProcess.h"
#include "signing/SigningKey.h"
#include "support/Leftover.h"
#include "support/Postgres.h"
#include "support/Registry.h"

#include <QJsonDocument>

#include <list>

using namespace countersign;

class SetupCommandsTest : public QObject {
    Q_OBJECT

    [[nodiscard]] std::filesystem::path folder() const { return m_temporary->path() / "a gate"; }
    [[nodiscard]] std::filesystem::path configFile() const { return folder() / "gate.toml"; }

    [[nodiscard]] os::Command command(std::vector<std::string> arguments) const
    {
        arguments.insert(arguments.end(), {"--config", configFile()});
        return {.program = test::builtProgram("countersign"),
                .arguments = arguments,
                .environment = {{"COUNTERSIGN_DATABASE_URL", std::nullopt}}};
    }

    os::Completion run(std::vector<std::string> arguments, const std::string& input = {})
    {
        auto invocation = command(std::move(arguments));
        invocation.input = input;
        return os::run(invocation);
    }

    os::Completion runInit(std::vector<std::string> options = {"--no-start"})
    {
        options.insert(options.begin(), {"init", "--listen", "127.0.0.1:" + std::to_string(os::freeLoopbackPort())});
        return run(options, m_database.url() + '\n');
    }

    static std::string urlIn(const os::Completion& result)
    {
        return test::captured("(postgresql:\\S+)", result.output);
    }

    static bool canRead(const std::string& url)
    {
        try {
            return postgres::Connection(url).query("select count(*) from teams").rows.at(0).at(0) == "8";
        } catch (const postgres::ConnectionError&) {
            return false;
        }
    }

    static bool refuses(const os::Completion& result, const char* cause)
    {
        const bool isRefused = result.status == 1 && result.errors.find(cause) != std::string::npos;
        if (!isRefused) {
            qWarning("status %d: %s", result.status, result.errors.c_str());
        }
        return isRefused;
    }

    static std::string freshKey() { return signing::SigningKey::generate().publicKey().toOpenSsh(); }

    test::Database m_database{test::Database::Content::Fixture};
    std::optional<os::TemporaryDirectory> m_temporary;

private slots:
    void init() { m_temporary.emplace(); }

    void goesFromAUrlToARunningGate()
    {
        const auto result = runInit({});
        QVERIFY2(result.status == 0, result.errors.c_str());
        const test::Leftover gate(std::stoi(test::captured("kill (\\d+)", result.output)));

        QVERIFY(canRead(urlIn(result)));
        const auto settings =
            QJsonDocument::fromJson(test::captured(R"((\{"mcpServers".*\n.*))", result.output).c_str());
        const QJsonValue server = settings["mcpServers"]["countersign"];
        QVERIFY(
            std::filesystem::equivalent(server["command"].toString().toStdString(), test::builtProgram("countersign")));
        QCOMPARE(server["env"]["COUNTERSIGN_URL"].toString().toStdString(), urlIn(result));
        QCOMPARE(std::filesystem::status(folder() / "app.url").permissions(), os::privateFile);
        QCOMPARE(config::load(configFile()).targets.at("app").url, m_database.url());
        const std::string text = os::readFile(configFile());
        QVERIFY(text.find(postgres::parseUrl(urlIn(result)).at("password")) == std::string::npos);
        QVERIFY((text + result.output).find("migrator:migrator") == std::string::npos);
    }

    void takesItsOptionsAndAUrlFromTheEnvironment()
    {
        auto invocation = command({"init", "--no-start", "--target", "shop", "--mode", "write", "--agent", "bot",
                                   "--environment", "a \"b\"\n\\", "--socket", m_temporary->path() / "socket"});
        invocation.environment["COUNTERSIGN_DATABASE_URL"] = m_database.url();
        QCOMPARE(os::run(invocation).status, 0);

        const auto config = config::load(configFile());
        QCOMPARE(config.targets.at("shop").mode, model::Mode::Write);
        QCOMPARE(config.targets.at("shop").environment, "a \"b\"\n\\");
        QCOMPARE(config.agents.at("bot").targets, std::vector<std::string>{"shop"});
        QVERIFY(config.controlSocket == m_temporary->path() / "socket");
    }

    void leavesNothingAfterBadInput()
    {
        const std::string wrong = postgres::withOptions(m_database.url(), {{"password", "wrong"}});
        QVERIFY(refuses(run({"init", "--url", wrong}), "password authentication failed"));
        QVERIFY(refuses(run({"init"}), "no database URL"));
        QVERIFY(refuses(run({"init", "postgresql://a:[YOUR-PASSWORD]@127.0.0.1:1/b"}), "still says"));
        QVERIFY(refuses(run({"init", "nonsense"}), "malformed"));
        QVERIFY(refuses(run({"init", m_database.url(), "--listen", "nonsense"}), "listen"));
        QVERIFY(refuses(runInit({"--target", "../up"}), "will not do"));
        QCOMPARE(runInit({"--mode", "open"}).status, 2);
        QVERIFY(std::filesystem::is_empty(m_temporary->path()));
    }

    void neverOverwrites()
    {
        QCOMPARE(runInit().status, 0);
        const std::string text = os::readFile(configFile());
        QVERIFY(refuses(runInit(), "already exists"));
        QCOMPARE(os::readFile(configFile()), text);
    }

    void saysWhyTheGateDidNotStart()
    {
        const std::string taken = "127.0.0.1:" + std::to_string(test::server().port());
        QVERIFY(refuses(run({"init", m_database.url(), "--listen", taken}), "in use"));
    }

    void agentsComeAndGoOnARunningGate()
    {
        const std::string first = urlIn(runInit());
        const auto gate = startOwnGate();
        const std::string second = urlIn(run({"agent", "add", "second"}));
        QVERIFY(canRead(second));
        QCOMPARE(QString::fromStdString(run({"agent", "list"}).output).simplified(), "assistant app second app");

        QCOMPARE(run({"agent", "remove", "assistant"}).status, 0);
        QVERIFY(!canRead(first));
        QVERIFY(canRead(second));
    }

    void editingAgentsKeepsTheRestOfTheFile()
    {
        runInit();
        const std::string text = os::readFile(configFile()) + "# a remark\n";
        const std::string limits = "\n# about limits\n[limits]\nconnections = 5 # few\n";
        os::writeFile(configFile(), text, os::publicFile);
        QCOMPARE(run({"agent", "add", "second"}).status, 0);
        os::writeFile(configFile(), os::readFile(configFile()) + limits, os::publicFile);
        QCOMPARE(run({"agent", "remove", "second"}).status, 0);
        QCOMPARE(os::readFile(configFile()), text + limits);
        QCOMPARE(std::filesystem::status(configFile()).permissions(), os::publicFile);
    }

    void refusesBadEditsOfAgents()
    {
        runInit();
        const auto verifier = config::load(configFile()).agents.at("assistant").verifier;
        const std::string text =
            os::readFile(configFile()) + "[agents]\ninline = { targets = [], verifier = '" + verifier + "' }\n";
        os::writeFile(configFile(), text);
        QVERIFY(refuses(run({"agent", "add", "assistant"}), "already"));
        QVERIFY(refuses(run({"agent", "add", "a]\n[b"}), "will not do"));
        QVERIFY(refuses(run({"agent", "add", "--target", "other", "second"}), "no target"));
        QVERIFY(refuses(run({"agent", "remove", "second"}), "no agent"));
        QVERIFY(refuses(run({"agent", "remove", "inline"}), "by hand"));
        QCOMPARE(os::readFile(configFile()), text);
    }

    void editsAtTheSameTimeLoseNothing()
    {
        runInit();
        std::list<os::Process> edits;
        for (const char* name : {"a", "b", "c", "d"}) {
            edits.emplace_back(command({"agent", "add", name}));
        }
        for (auto& edit : edits) {
            QCOMPARE(edit.wait(), 0);
        }
        QCOMPARE(config::load(configFile()).agents.size(), 5U);
    }

    void approversComeAndGoOnARunningGate()
    {
        runInit();
        const auto gate = startOwnGate();
        control::Client client(config::load(configFile()).controlSocket);
        const std::string comments = os::readFile(folder() / "allowed_signers");
        const std::string laptop = freshKey();
        const std::string other = freshKey();
        os::writeFile(folder() / "my key.pub", freshKey() + " a comment\n");

        QCOMPARE(run({"approver", "add", "alice", laptop}).status, 0);
        QCOMPARE(run({"approver", "add", "alice", folder() / "my key.pub"}).status, 0);
        QCOMPARE(run({"approver", "add", "bob", other}).status, 0);
        QCOMPARE(client.hello().approvers.size(), 3U);

        const std::string fingerprint = signing::PublicKey::parse(other).fingerprint();
        QCOMPARE(test::captured("bob +(\\S+)", run({"approver", "list"}).output), fingerprint);
        QCOMPARE(run({"approver", "remove", "alice"}).status, 0);
        QCOMPARE(os::readFile(folder() / "allowed_signers"), comments + "bob " + other + '\n');
        QCOMPARE(run({"approver", "remove", fingerprint}).status, 0);
        QVERIFY(client.hello().approvers.empty());
    }

    void refusesBadEditsOfApprovers()
    {
        runInit();
        const std::string key = freshKey();
        QCOMPARE(run({"approver", "add", "alice", key}).status, 0);
        const std::string text = os::readFile(folder() / "allowed_signers");
        os::run({.program = "ssh-keygen", .arguments = {"-t", "ed25519", "-N", "", "-f", folder() / "id"}});

        QVERIFY(refuses(run({"approver", "add", "bob", key}), "already enrolled"));
        QVERIFY(refuses(run({"approver", "add", "bob", folder() / "id"}), "private key"));
        QVERIFY(refuses(run({"approver", "add", "bob", folder() / "none.pub"}), "No such file"));
        QCOMPARE(run({"approver", "add", "bob", "ssh-ed25519 AAAA"}).status, 1);
        QCOMPARE(run({"approver", "add", "bob\nmallory", freshKey()}).status, 1);
        QVERIFY(refuses(run({"approver", "remove", "bob"}), "no approver"));
        QCOMPARE(os::readFile(folder() / "allowed_signers"), text);
    }

private:
    std::unique_ptr<os::Process> startOwnGate()
    {
        qputenv("PATH", QByteArray::fromStdString(test::builtProgram("")) + ':' + qgetenv("PATH"));
        return setup::startGate(configFile(), setup::Lifetime::WhileOwned);
    }
};

COUNTERSIGN_TEST(SetupCommandsTest)
#include "SetupCommandsTest.moc"

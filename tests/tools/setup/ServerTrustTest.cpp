#include "os/Files.h"
#include "postgres/Url.h"
#include "setup/Error.h"
#include "setup/Initialize.h"
#include "support/Pooler.h"
#include "support/Registry.h"

namespace countersign::test {

class ServerTrustTest : public QObject {
    Q_OBJECT

    using Chain = PoolerOptions::Chain;

    [[nodiscard]] std::filesystem::path configFile() const { return m_temporary->path() / "a gate" / "gate.toml"; }

    [[nodiscard]] os::Command initCommand(std::vector<std::string> arguments) const
    {
        arguments.insert(arguments.begin(), {"init", "--no-start", "--config", configFile()});
        return {.program = builtProgram("countersign"), .arguments = arguments};
    }

    [[nodiscard]] os::Completion runInit(std::vector<std::string> arguments) const
    {
        return os::run(initCommand(std::move(arguments)));
    }

    void requireRefusal(std::vector<std::string> arguments, const std::string& cause) const
    {
        const auto result = runInit(std::move(arguments));
        QVERIFY2(result.status == 1 && result.errors.find(cause) != std::string::npos, result.errors.c_str());
        QVERIFY(!exists(configFile().parent_path()));
    }

    void requireVerifying(const std::filesystem::path& authorities) const
    {
        const auto url = config::load(configFile()).targets.at("app").url;
        QCOMPARE(postgres::parseUrl(url).at("sslmode"), "verify-full");
        QCOMPARE(postgres::parseUrl(url).at("sslrootcert"), authorities.string());
        QCOMPARE(postgres::Connection(url).query("select current_user").rows.at(0).at(0), "migrator");
    }

    [[nodiscard]] std::filesystem::path keptFile() const { return configFile().parent_path() / "app.ca.pem"; }

    Database m_database{Database::Content::Empty};
    Pooler m_pooler{m_database};
    std::optional<os::TemporaryDirectory> m_temporary;

private slots:
    void init() { m_temporary.emplace(); }

    void sendsNoLoginToAServerThatNobodyVouchesFor()
    {
        const Pooler pooler(m_database);
        const auto url = pooler.url();
        const auto line = pooler.fingerprint("root");
        requireRefusal({url}, line.substr(line.find('=') + 1));
        requireRefusal({url + "?sslmode=require"}, "--ca-file");
        requireRefusal({url, "--ca-file", pooler.certificate("stranger")}, "certificate verify failed");
        requireRefusal({url, "--ca-file", "/dev/null"}, "no certificate");
        requireRefusal({url, "--fingerprint", pooler.fingerprint("stranger")}, "another fingerprint");
        requireRefusal({url, "--fingerprint", "AB:CD"}, "64 hexadecimal digits");
        requireRefusal({url + "?sslmode=disable", "--fingerprint", line}, "sslmode=disable");
        requireRefusal({url + "?host=elsewhere&hostaddr=127.0.0.1", "--fingerprint", line}, "does not match host name");
        requireRefusal({m_database.url(), "--fingerprint", line}, "over TLS");
        QVERIFY(pooler.log().find("login attempt") == std::string::npos);
    }

    void takesTheAuthoritysFile()
    {
        const auto result = runInit({m_pooler.url(), "--ca-file", m_pooler.certificate("root")});
        QVERIFY2(result.output.find("of project abcdefghijklmnopqrst as migrator.") != std::string::npos,
                 result.errors.c_str());
        requireVerifying(keptFile());
    }

    void pinsAFingerprint()
    {
        QCOMPARE(runInit({m_pooler.url(), "--fingerprint", m_pooler.fingerprint("root")}).errors, "");
        QCOMPARE(os::readFile(keptFile()), os::readFile(m_pooler.certificate("root")));
        requireVerifying(keptFile());
    }

    void pinsWhatAShorterChainAllows()
    {
        const Pooler bare(m_database, {.chain = Chain::OnlyTheServers});
        requireRefusal({bare.url(), "--fingerprint", bare.fingerprint("server")}, "nothing to pin");
        const Pooler pooler(m_database, {.chain = Chain::WithoutRoot});
        QCOMPARE(runInit({pooler.url(), "--fingerprint", pooler.fingerprint("intermediate")}).errors, "");
        requireVerifying(keptFile());
    }

    void pinsOnlyOnTheOperatorsWord()
    {
        bool agrees = false;
        const auto answer = [&](const setup::PresentedAuthority& shown) {
            return agrees && shown.subject == "CN=root";
        };
        const setup::InitOptions options{.configFile = configFile(),
                                         .target = {.url = m_pooler.url(), .trust = {.confirm = answer}}};
        QVERIFY_THROWS_EXCEPTION(setup::Error, setup::initialize(options));
        agrees = true;
        setup::initialize(options);
        requireVerifying(keptFile());
    }

    void usesTheSystemsAuthorities()
    {
        auto command = initCommand({m_pooler.url()});
        command.environment["SSL_CERT_FILE"] = m_pooler.certificate("root");
        QCOMPARE(os::run(command).errors, "");
        requireVerifying(m_pooler.certificate("root"));
    }

    void takesTheSystemsAuthoritiesOnlyWithTheHostsName()
    {
        auto command = initCommand({m_pooler.url() + "?sslmode=verify-ca"});
        command.environment["SSL_CERT_FILE"] = m_pooler.certificate("root");
        const auto result = os::run(command);
        QVERIFY2(result.errors.find("Use sslmode=verify-full") != std::string::npos, result.errors.c_str());
        QVERIFY(!exists(configFile()));
    }

    void explainsATransactionPooler()
    {
        const Pooler pooler(m_database, {.settings = "pool_mode = transaction"});
        requireRefusal({pooler.url(), "--ca-file", pooler.certificate("root")}, "transaction pooler");
        requireRefusal({m_pooler.url() + "?pgbouncer=true"}, "port 5432");
    }
};

COUNTERSIGN_TEST(ServerTrustTest)

} // namespace countersign::test

#include "ServerTrustTest.moc"

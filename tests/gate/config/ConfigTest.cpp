#include "config/Config.h"

#include "os/Files.h"
#include "os/TemporaryDirectory.h"
#include "support/Registry.h"
#include "wire/Verifier.h"

using namespace countersign;
using namespace std::chrono_literals;

class ConfigTest : public QObject {
    Q_OBJECT

private slots:
    void readsEveryKey_data();
    void readsEveryKey();
    void fillsInDefaults();
    void readsUrlFiles();
    void readsTheDigestsMail();
    void readsAddresses_data();
    void readsAddresses();
    void namesTheLineAndHidesPasswords_data();
    void namesTheLineAndHidesPasswords();
    void namesAMissingFile();
    void refusesAnEmptyFile();

private:
    config::Config load(const QString& text) const;

    os::TemporaryDirectory m_folder;
    QString m_verifier = QString::fromStdString(wire::Verifier::fromPassword("pw").toString());
};

config::Config ConfigTest::load(const QString& text) const
{
    os::writeFile(m_folder.path() / "gate.toml", QString(text).replace("VERIFIER", m_verifier).toStdString());
    return config::load(m_folder.path() / "gate.toml");
}

void ConfigTest::readsEveryKey_data()
{
    QTest::addColumn<QString>("start");
    QTest::addColumn<QString>("lineEnd");
    QTest::newRow("plain") << ""
                           << "\n";
    QTest::newRow("as Windows saves it") << QString(QChar(QChar::ByteOrderMark)) << "\r\n";
}

void ConfigTest::readsEveryKey()
{
    QFETCH(QString, start);
    QFETCH(QString, lineEnd);
    const QStringList lines{"state_dir = 'state'",
                            "control_socket = '/run/c.sock'",
                            "listen = '0.0.0.0:7000'",
                            "tls_cert = 'tls/../cert.pem'",
                            "tls_key = 'key.pem'",
                            "approvers = 'people'",
                            "hold_timeout = '2m'",
                            "request_lifetime = '7d'",
                            "receipt_lifetime = '3h'",
                            "blocking_timeout = '500ms'",
                            "[limits]",
                            "message_bytes = 1",
                            "pipeline_bytes = 2",
                            "pipeline_messages = 3",
                            "connections = 4",
                            "login_time = '5s'",
                            "login_attempts = 6",
                            "pending_requests = 7",
                            "[targets.app]",
                            "url = 'postgresql://u:p@db/d'",
                            "environment = 'staging'",
                            "mode = 'read-only'",
                            "access_rules = 'access.toml'",
                            "approvals = 2",
                            "trusted_functions = ['auth.uid']",
                            "[agents.assistant]",
                            "verifier = 'VERIFIER'",
                            "targets = ['app']"};
    const auto config = load(start + lines.join(lineEnd));
    const auto& here = m_folder.path();

    QCOMPARE(config.stateDir, here / "state");
    QCOMPARE(config.controlSocket, "/run/c.sock");
    QCOMPARE(config.listen, (config::Endpoint{"0.0.0.0", 7000}));
    QCOMPARE(config.tls, (config::Tls{here / "cert.pem", here / "key.pem"}));
    QCOMPARE(config.approvers, here / "people");
    QCOMPARE(config.holdTimeout, 120s);
    QCOMPARE(config.requestLifetime, 168h);
    QCOMPARE(config.receiptLifetime, 180min);
    QCOMPARE(config.blockingTimeout, 500ms);
    QCOMPARE(config.limits, (config::Limits{1, 2, 3, 4, 5s, 6, 7}));
    const config::Target target{
        "app", "postgresql://u:p@db/d", "staging", model::Mode::ReadOnly, here / "access.toml", 2, {"auth.uid"}};
    QCOMPARE(config.targets.at("app"), target);
    QCOMPARE(config.agents.at("assistant"), (config::Agent{"assistant", m_verifier.toStdString(), {"app"}}));
}

void ConfigTest::fillsInDefaults()
{
    const auto config = load("[targets.app]\nurl = 'postgresql://db/d'");
    QCOMPARE(config.stateDir, "/var/lib/countersign");
    QCOMPARE(config.controlSocket, "/run/countersign/control.sock");
    QCOMPARE(config.listen, (config::Endpoint{"127.0.0.1", 6544}));
    QCOMPARE(config.approvers, m_folder.path() / "allowed_signers");
    QCOMPARE(config.holdTimeout, 15min);
    QCOMPARE(config.targets.at("app").mode, model::Mode::Strict);
    QCOMPARE(config.targets.at("app").approvals, 1U);
}

void ConfigTest::readsUrlFiles()
{
    os::writeFile(m_folder.path() / "app.url", "\xEF\xBB\xBFpostgresql://u:p@db/d\r\n");
    QCOMPARE(load("[targets.app]\nurl_file = 'app.url'").targets.at("app").url, "postgresql://u:p@db/d");
}

void ConfigTest::readsAddresses_data()
{
    QTest::addColumn<QString>("address");
    QTest::addColumn<int>("port");
    QTest::newRow("127.0.0.9:0") << "127.0.0.9" << 0;
    QTest::newRow("[::1]:65535") << "::1" << 65535;
    QTest::newRow("localhost:1") << "127.0.0.1" << 1;
}

void ConfigTest::readsAddresses()
{
    const auto listen = load(QString("listen = '%1'").arg(QTest::currentDataTag())).listen;
    QTEST(QString::fromStdString(listen.address), "address");
    QTEST(int{listen.port}, "port");
}

void ConfigTest::namesTheLineAndHidesPasswords_data()
{
    QTest::addColumn<QString>("text");
    QTest::addColumn<QString>("expected");
    const auto row = [](const char* name, const QString& text, const QString& expected) {
        QTest::newRow(name) << text << expected;
    };
    const QString app = "[targets.app]\nurl = 'postgresql://u:hunter2@db/d'\n";
    const QString agent = app + "[agents.a]\n";

    row("first unknown key", "\nzebra = 1\nant = 2", "line 2: unknown key `zebra`");
    row("unknown table", "[target.app]", "line 1: unknown key `target`");
    row("unknown key of a target", app + "password = 'hunter2'", "line 3: unknown key `targets.app.password`");
    row("unknown limit", "[limits]\nrows = 1", "line 2: unknown key `limits.rows`");
    row("number for text", "state_dir = 1", "line 1: `state_dir` must be text");
    row("empty text", "state_dir = ''", "line 1: `state_dir` must not be empty");
    row("tilde", "state_dir = '~/x'", "line 1: `state_dir` starts with ~");
    row("text for number", app + "approvals = '2'", "line 3: `targets.app.approvals` must be a whole number");
    row("no approvals", app + "approvals = 0", "line 3: `targets.app.approvals` must be a whole number");
    row("bare function", app + "trusted_functions = ['uid']", "line 3: `targets.app.trusted_functions` must name");
    row("bare secret", app + "sensitive = ['cards']", "line 3: `targets.app.sensitive` must name");
    row("wildcard", app + "not_sensitive = ['auth.*']", "line 3: `targets.app.not_sensitive` must name");
    row("mode", app + "mode = 'hunter2'", "line 3: `targets.app.mode` must be");
    for (const char* duration : {"15", "'15'", "'0s'", "'-1s'", "'1.5h'", "'1h30m'", "'99999999999999999d'"}) {
        row(duration, QString("hold_timeout = ") + duration, "line 1: `hold_timeout` must be a duration");
    }
    for (const char* address : {"'6544'", "'db:1'", "'::1:1'", "'127.0.0.1:65536'", "'127.0.0.1:'"}) {
        row(address, QString("listen = ") + address, "line 1: `listen` must be a numeric address");
    }
    row("open without TLS", "listen = '0.0.0.0:1'", "line 1: `listen` is not a loopback address");
    row("open on IPv6 without TLS", "listen = '[::]:1'", "line 1: `listen` is not a loopback address");
    row("half of TLS", "tls_cert = 'c'", "line 1: `tls_cert` needs `tls_key`");
    row("long socket", "control_socket = '/" + QString(107, 'x') + "'", "line 1: `control_socket` comes to 108 bytes");
    row("no URL", "\n[targets.app]", "line 2: `targets.app.url` or `url_file` is required");
    row("two URLs", app + "url_file = 'f'", "line 3: `targets.app.url_file` and `url`");
    row("bad URL", "[targets.app]\nurl = 'postgresql://u:hunter2%@db'", "line 2: `targets.app.url` does not hold");
    row("URL as file", "[targets.app]\nurl_file = 'postgresql://u:hunter2@db'", "line 2: `targets.app.url_file` names");
    row("unquoted password", "[targets.app]\nurl = no_hunter2", "line 2: not valid TOML");
    row("unclosed quote", "[targets.app]\nurl = \"postgresql://u:hunter2@db\n", "line 2: not valid TOML");
    row("nameless target", "[targets]\nurl = 'hunter2'", "line 2: `targets.url` belongs in a table");
    row("odd name", "[targets.'a b']\nurl = 'postgresql://db'", "line 1: `targets.a b` needs a name");
    row("password as verifier", agent + "verifier = 'hunter2'\ntargets = []", "line 4: `agents.a.verifier` must be");
    row("no targets", agent + "verifier = 'VERIFIER'", "line 3: `agents.a.targets` is required");
    row("targets not a list", agent + "verifier = 'VERIFIER'\ntargets = 'app'", "line 5: `agents.a.targets` must be");
    row("unknown target", agent + "verifier = 'VERIFIER'\ntargets = ['ap']", "line 5: `agents.a.targets` names `ap`");

    const QString server = "[digest]\nsmtp = 'smtps://mail'\n";
    const QString mail = server + "from = 'a@b'\nto = ['c@d']\n";
    row("no mail server", "[digest]", "line 1: `digest.smtp` must be a URL");
    row("not SMTP", "[digest]\nsmtp = 'http://mail'", "line 2: `digest.smtp` must be a URL");
    row("password in SMTP URL", "[digest]\nsmtp = 'smtp://u:hunter2@mail'", "line 2: `digest.smtp` must be a URL");
    row("two lines as sender", server + R"(from = "a@b\r\nBcc: c")", "line 3: `digest.from` must be a bare address");
    row("no recipient", server + "from = 'a@b'\nto = []", "line 4: `digest.to` must list");
    row("named recipient", server + "from = 'a@b'\nto = ['C <c@d>']", "line 4: `digest.to` must list");
    row("time of day", mail + "at = '24:00'", "line 5: `digest.at` must be a time of day");
    row("no credentials", mail + "credentials_file = 'hunter2'", "line 5: `digest.credentials_file` names a file");
    row("odd credentials", mail + "credentials_file = 'gate.toml'", "line 5: `digest.credentials_file` must name");
    row("odd authority", mail + "ca_file = 'gate.toml'", "line 5: `digest.ca_file` must name");
}

void ConfigTest::readsTheDigestsMail()
{
    QVERIFY(!load("hold_timeout = '1m'").digest);
    os::writeFile(m_folder.path() / "login", "\xEF\xBB\xBFgate\r\npass: word \r\n");
    const QString mail = "[digest]\nsmtp = 'smtp://mail:587'\nfrom = 'a@b'\nto = ['c@d', 'e+f@g']\n";
    config::DigestMail expected{"smtp://mail:587", "a@b", {"c@d", "e+f@g"}, 8h};
    QVERIFY(load(mail).digest == expected);
    expected.at = 23h + 5min;
    expected.login = {"gate", "pass: word "};
    QVERIFY(load(mail + "at = '23:05'\ncredentials_file = 'login'").digest == expected);
}

void ConfigTest::namesTheLineAndHidesPasswords()
{
    QFETCH(QString, text);
    QFETCH(QString, expected);
    try {
        load(text);
        QFAIL("it was accepted");
    } catch (const config::ConfigError& error) {
        QVERIFY2(QString(error.what()).contains("gate.toml, " + expected), error.what());
        QVERIFY2(!QString(error.what()).contains("hunter2"), error.what());
    }
}

void ConfigTest::namesAMissingFile()
{
    try {
        config::load(m_folder.path() / "absent.toml");
        QFAIL("it was accepted");
    } catch (const config::ConfigError& error) {
        QVERIFY2(QString(error.what()).contains("absent.toml cannot be read: No such file"), error.what());
    }
}

void ConfigTest::refusesAnEmptyFile()
{
    QVERIFY_THROWS_EXCEPTION(config::ConfigError, load("# Nothing yet\n"));
}

COUNTERSIGN_TEST(ConfigTest)
#include "ConfigTest.moc"

#include "gate/server/Observations.h"
#include "support/MigrationProject.h"

#include <libpq-fe.h>

#include <sys/stat.h>
#include <unistd.h>

namespace countersign::test {

class TlsTest : public QObject {
    Q_OBJECT

    void makeCertificate(const std::string& name, std::vector<std::string> arguments) const
    {
        arguments.insert(arguments.begin(), {"req", "-x509", "-newkey", "rsa:2048", "-nodes", "-subj", "/CN=" + name,
                                             "-keyout", name + ".key", "-out", name + ".crt"});
        const auto made = os::run({.program = "openssl", .arguments = arguments, .directory = m_folder.path()});
        QVERIFY2(made.status == 0, made.errors.c_str());
    }

    [[nodiscard]] std::string file(const std::string& name) const { return m_folder.path() / name; }

    [[nodiscard]] std::string verifying(const std::string& url, const std::string& authority) const
    {
        return url + (mentions(url, "?") ? "&" : "?") +
               "sslmode=verify-full&channel_binding=require&sslrootcert=" + file(authority + ".crt");
    }

    void turnOnTls(postgres::ScratchServer& target) const
    {
        postgres::Connection superuser(target.superuserUrl());
        const std::filesystem::path data = superuser.query("show data_directory").rows.at(0).at(0).value();
        struct stat owner {};
        QCOMPARE(stat(data.c_str(), &owner), 0);
        for (const char* name : {"server.crt", "server.key"}) {
            os::writeFile(data / name, os::readFile(file(name)));
            QCOMPARE(chown((data / name).c_str(), owner.st_uid, owner.st_gid), 0);
        }
        superuser.query("alter system set ssl = on");
        superuser.query("create table lines (line text)");
        superuser.query("checkpoint");
        target.stop();
        target.start();
    }

    static void copyBothWays(const std::string& url)
    {
        constexpr int lines = 2000;
        const auto line = std::string(10'000, 'x') + '\n';
        const std::unique_ptr<PGconn, void (*)(PGconn*)> owner(PQconnectdb(url.c_str()), PQfinish);
        auto* connection = owner.get();
        PQclear(PQexec(connection, "copy lines from stdin"));
        for (int sent = 0; sent < lines; ++sent) {
            QCOMPARE(PQputCopyData(connection, line.data(), static_cast<int>(line.size())), 1);
        }
        QCOMPARE(PQputCopyEnd(connection, nullptr), 1);
        PQclear(PQexec(connection, "copy lines to stdout"));
        int intact = 0;
        for (char* row = nullptr; PQgetCopyData(connection, &row, 0) > 0; PQfreemem(row)) {
            intact += row == line ? 1 : 0;
        }
        QCOMPARE(intact, lines);
    }

    os::TemporaryDirectory m_folder{"countersign-tls"};

private slots:
    void initTestCase()
    {
        makeCertificate("authority", {});
        makeCertificate("stranger", {});
        makeCertificate("server",
                        {"-CA", "authority.crt", "-CAkey", "authority.key", "-addext", "subjectAltName=IP:127.0.0.1"});
    }

    void offersACertificateOfItsOwnOnLoopback()
    {
        Gated gated;
        const auto certificate = gated.gate.folder() / "state" / "loopback.crt";
        const auto key = gated.gate.folder() / "state" / "loopback.key";
        const auto url =
            gated.gate.url() + "?sslmode=verify-full&channel_binding=require&sslrootcert=" + certificate.string();
        COMPARE_TEXT(loginError(url), "");
        COMPARE_TEXT(loginError(gated.gate.url() + "?sslmode=disable"), "");
        QCOMPARE(std::filesystem::status(key).permissions(), os::privateFile);

        const auto first = os::readFile(certificate);
        gated.gate.restart();
        COMPARE_TEXT(os::readFile(certificate), first);
        os::writeFile(key, "damaged");
        gated.gate.reload();
        COMPARE_TEXT(loginError(url), "");
    }

    void servesTheSupabaseCliOverTls()
    {
        Gated gated;
        MigrationProject project(MigrationTool::Supabase);
        auto command = project.command(gated.gate.url() + "?sslmode=require");
        command.arguments.emplace_back("--dry-run");
        const auto result = os::run(command, std::chrono::milliseconds(patienceMilliseconds));
        QVERIFY2(result.status == 0, (result.output + result.errors).c_str());
    }

    void encryptsBothSides()
    {
        postgres::ScratchServer target({.reach = postgres::ScratchServer::Reach::Loopback});
        turnOnTls(target);
        const Gate gate(verifying(target.superuserUrl(), "authority"),
                        {.mode = model::Mode::Write,
                         .topToml = "tls_cert = '" + file("server.crt") + "'\ntls_key = '" + file("server.key") + "'"});
        const auto url = verifying(gate.url(), "authority");
        postgres::Connection client(url);
        COMPARE_TEXT(client.query("select ssl from pg_stat_ssl where pid = pg_backend_pid()").rows.at(0).at(0).value(),
                     "t");
        std::string large;
        large.resize(20'000'000, 'x');
        QVERIFY(client.query("select $1::text", {large}).rows.at(0).at(0) == large);
        copyBothWays(url);
        QVERIFY(mentions(loginError(verifying(gate.url(), "stranger")), "certificate verify failed"));

        const Gate distrustful(verifying(target.superuserUrl(), "stranger"));
        QVERIFY(mentions(loginError(distrustful.url()), "certificate verify failed"));
    }
};

COUNTERSIGN_TEST(TlsTest)

} // namespace countersign::test

#include "TlsTest.moc"

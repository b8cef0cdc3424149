#include "gate/oversight/MailServer.h"
#include "gate/oversight/Overseen.h"
#include "notify/DigestMailer.h"
#include "notify/Smtp.h"
#include "support/Gate.h"
#include "support/Postgres.h"
#include "support/Registry.h"

#include <QJsonArray>
#include <fmt/core.h>

#include <thread>

namespace countersign::test {

using namespace std::chrono_literals;

class MailTest : public QObject {
    Q_OBJECT

    /// A mailer whose clock starts at 09:00 on 1 March 2026.
    struct Round {
        explicit Round(const config::DigestMail& route)
        {
            gate.office.now = std::chrono::sys_days(std::chrono::year(2026) / 3 / 1) + 9h;
            restart(route);
        }

        void restart(const config::DigestMail& route)
        {
            mailer.reset();
            gate.restart();
            mailer.emplace(
                gate.office.openLedger(), "SHA256:gate", [this] { return gate.gaps->gaps(); }, gate.office.clock());
            mailer->configure(route);
        }

        /// Whether it tried to send.
        bool wait(std::chrono::seconds time)
        {
            gate.office.now += time;
            mailer->tick();
            const bool hasTried = mailer->isSending();
            for (; mailer->isSending(); mailer->tick()) {
                std::this_thread::sleep_for(5ms);
            }
            return hasTried;
        }

        Overseen gate;
        std::optional<notify::DigestMailer> mailer;
    };

    static QString failureOf(const config::DigestMail& route, const std::string& subject = "Hello")
    {
        try {
            notify::sendMail(route, {"id", subject, os::now(), "Text\n"});
        } catch (const notify::MailError& error) {
            return error.what();
        }
        return {};
    }

private slots:
    void textArrivesAsItWasWritten_data()
    {
        QTest::addColumn<QString>("mode");
        QTest::newRow("STARTTLS") << "starttls";
        QTest::newRow("SMTPS") << "smtps";
    }

    void textArrivesAsItWasWritten()
    {
        QFETCH(QString, mode);
        const MailServer server(mode.toStdString());
        std::string body = ".\n..\nBcc: x@mail.test\n\n.\nQUIT\n=41 é │ \n" + std::string(5000, '.') + '\n';
        for (int line = 0; line < 40'000; ++line) {
            body += ".\n";
        }
        notify::sendMail(server.route(), {"one", "Hello", os::Time(), body});

        const auto mail = server.mails().value(0);
        QVERIFY(mail["body"].toString().toStdString() == body);
        QCOMPARE(mail["recipients"].toArray(), QJsonArray({"dba@mail.test", "lead@mail.test"}));
        QCOMPARE(mail["headers"]["To"].toString(), "dba@mail.test, lead@mail.test");
        QCOMPARE(mail["headers"]["Date"].toString(), "Thu, 01 Jan 1970 00:00:00 +0000");
        QCOMPARE(mail["headers"]["Message-ID"].toString(), "<one@mail.test>");
        QVERIFY(failureOf(server.route(), "Hello\r\nBcc: x@mail.test").contains("header"));
    }

    void saysNothingWithoutVerifiedTls()
    {
        const MailServer plain("plain");
        QVERIFY(failureOf(plain.route()).contains("STARTTLS"));
        const MailServer misnamed("starttls", "DNS:mail.test");
        QVERIFY(failureOf(misnamed.route()).contains("name"));
        const MailServer unknown;
        auto route = unknown.route();
        route.caFile.reset();
        QVERIFY(failureOf(route).contains("certificate"));
        QCOMPARE(plain.logins() + misnamed.logins() + unknown.logins(), 0);

        route = unknown.route();
        route.login->password = "wrong";
        QVERIFY(failureOf(route).contains("535"));
    }

    void goesOutOnceADay()
    {
        const MailServer server;
        Round round(server.route());
        round.gate.gaps->noteReview("app", "r", {.findings = {{model::FindingKind::Gap, "No\r\n.\r\nrule."}}});
        QVERIFY(round.wait(0s));
        QVERIFY(!round.wait(1h));
        auto later = server.route();
        later.at = 11h;
        round.restart(later);
        QVERIFY(!round.wait(2h));
        QVERIFY(!round.wait(23h - 1s));
        QVERIFY(round.wait(1s));
        QVERIFY(round.wait(72h));
        QVERIFY(!round.wait(1s));

        const auto mails = server.mails();
        QCOMPARE(mails.size(), 3);
        QCOMPARE(mails[0]["headers"]["Subject"].toString(), "Countersign 2026-03-01: 1 open gap");
        QVERIFY(mails[0]["body"].toString().contains(QString::fromUtf8("No⟦U+000D⟧")));
        QVERIFY(mails[2]["body"].toString().contains("From 2026-03-02T11:00:00Z to 2026-03-05T11:00:00Z"));
    }

    void triesAgainLessOftenAndAfterARestart()
    {
        const MailServer server;
        server.turnMailAway();
        Round round(server.route());
        QVERIFY(round.wait(0s));
        QVERIFY(!round.wait(29s));
        QVERIFY(round.wait(1s));
        QVERIFY(!round.wait(59s));
        QVERIFY(round.wait(1s));
        QVERIFY(round.gate.recorded<ledger::DigestSent>().empty());

        server.takeMail();
        round.restart(server.route());
        QVERIFY(round.wait(0s));
        QCOMPARE(server.mails().size(), 1);
        QCOMPARE(round.gate.recorded<ledger::DigestSent>().size(), 1U);
    }

    void theGateMailsIt()
    {
        const MailServer server;
        const os::TemporaryDirectory folder;
        os::writeFile(folder.path() / "login", "gate\nmail: password\n");
        const Database database(Database::Content::Empty);
        server.turnMailAway();
        Gate gate(database.url(),
                  {.extraToml = fmt::format("[digest]\nsmtp = '{}'\nfrom = 'gate@mail.test'\nto = "
                                            "['dba@mail.test']\ncredentials_file = '{}'\nca_file = '{}'\n",
                                            server.route().smtp, (folder.path() / "login").string(),
                                            server.route().caFile->string())});
        QTRY_VERIFY_WITH_TIMEOUT(QString::fromStdString(gate.log()).contains("the server answered 451"), 60'000);
        server.takeMail();
        gate.reload();
        QTRY_VERIFY_WITH_TIMEOUT(ledger::Reader(gate.ledger()).lastDigest(), 60'000);
        QVERIFY(server.mails().value(0)["headers"]["Subject"].toString().endsWith("nothing to report"));
        QVERIFY(!QString::fromStdString(gate.log()).contains("mail: password"));
    }
};

COUNTERSIGN_TEST(MailTest)

} // namespace countersign::test

#include "MailTest.moc"

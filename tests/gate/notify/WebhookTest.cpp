#include "HookServer.h"
#include "config/Config.h"
#include "gate/support/Gated.h"
#include "ledger/Ledger.h"
#include "model/Encoding.h"
#include "notify/SlackMessage.h"
#include "notify/WebhookPoster.h"
#include "os/Files.h"

#include <QJsonArray>
#include <QJsonDocument>
#include <QJsonObject>

namespace countersign::test {
namespace {

GateOptions postingTo(const HookServer& hook, bool hasTwin = false)
{
    return {.hasTwin = hasTwin, .extraToml = "[webhook]\nurl = '" + hook.url() + "'"};
}

/// Has the statement held and rejected.
model::RequestId ask(Gated& gated, std::string_view sql)
{
    gated.client.send({wire::Query{sql}});
    gated.reject();
    return gated.held.id;
}

bool isAbout(const HookServer::Post& post, const model::RequestId& id)
{
    return post.body.contains(id.c_str());
}

} // namespace

class WebhookTest : public QObject {
    Q_OBJECT

private slots:
    void postsEachRequestOnceWithoutRowData()
    {
        const HookServer hook;
        Gated gated(postingTo(hook, true), "update teams set name = 'private name'; create type mood as enum ('fine')");
        gated.client.send(extended("update teams set name = $1 || 'private literal' where id = 2 -- private comment",
                                   {"private value"}));
        gated.reject();
        QVERIFY(gated.held.document.find("private name") != std::string::npos);

        const auto post = hook.serve();
        QVERIFY(post.head.startsWith("POST /hooks/s3cr3t-token HTTP/1.1"));
        QVERIFY(post.head.contains("Content-Type: application/json"));
        const auto json = QJsonDocument::fromJson(post.body);
        QVERIFY(json["text"].toString().startsWith(QString::fromStdString(
            "Request " + gated.held.id + " from assistant awaits approval on app (production).")));
        QCOMPARE(json["blocks"][1]["text"]["text"].toString(), "Updates 1 row of public.teams");
        QVERIFY2(!post.body.contains("private"), post.body.constData());

        for (const char* sql :
             {"alter type mood add value 'private label'", "comment on table teams is 'private remark'",
              "alter table teams add constraint c check (name <> 'private name')",
              "create index on teams ((name || 'private suffix'))",
              "alter policy documents_read on documents using ('private a' <> 'private b')",
              "do $$ begin raise 'private error'; end $$"}) {
            const auto id = ask(gated, sql);
            const auto next = hook.serve();
            QVERIFY2(isAbout(next, id) && !next.body.contains("private"), next.body.constData());
        }
    }

    void anAgentsNamesCannotMentionLinkOrFormat()
    {
        const std::string name =
            "<!channel> @here *a* [b](https://c.example) `d` &lt;\u202E" + std::string(1U << 20U, 'x');
        const auto message = notify::slackMessage({.id = "r1",
                                                   .agent = {"assistant", name},
                                                   .statements = {{.sql = name, .objects = {name}}},
                                                   .claims = {name}});
        const auto json = QJsonDocument::fromJson(QByteArray::fromStdString(message));
        QVERIFY(!json["text"].toString().contains("channel"));
        QCOMPARE(json["blocks"][1]["text"]["type"].toString(), "plain_text");
        const QString headline = json["blocks"][1]["text"]["text"].toString();
        QVERIFY2(headline.contains("!channel") && headline.size() < 3000, qPrintable(headline));
        QVERIFY2(!headline.contains(QRegularExpression(R"([<>@*`&/\[\x{202E}])")), qPrintable(headline));
    }

    void retriesOnlyWhatMayPassAndKeepsTheUrlSecret()
    {
        const HookServer hook;
        Gated gated(postingTo(hook));
        // It is decided before the server has answered.
        const auto retried = ask(gated, "delete from notes");
        QVERIFY(isAbout(hook.serve("429 Too Many Requests\r\nRetry-After: 1"), retried));
        QVERIFY(isAbout(hook.serve(), retried));
        const auto refused = ask(gated, "delete from comments");
        QVERIFY(isAbout(hook.serve("404 Not Found"), refused));
        const auto redirected = ask(gated, "delete from documents");
        QVERIFY(isAbout(hook.serve("307 Temporary Redirect\r\nLocation: " + hook.url()), redirected));
        const auto last = ask(gated, "delete from teams");
        QVERIFY(isAbout(hook.serve("503 Service Unavailable"), last));

        QCOMPARE(gated.gate.stop(), 0);
        QVERIFY(gated.gate.log().find(refused + " was not posted to the webhook: the server answered 404") !=
                std::string::npos);
        QVERIFY(gated.gate.log().find(HookServer::secret) == std::string::npos);
        for (const auto& file : std::filesystem::directory_iterator(gated.gate.ledger().parent_path())) {
            QVERIFY(!file.is_regular_file() || os::readFile(file).find(HookServer::secret) == std::string::npos);
        }
    }

    void dropsWhatTheBacklogHasNoRoomFor()
    {
        const HookServer hook;
        const os::TemporaryDirectory folder;
        ledger::Ledger ledger(ledger::pathIn(folder.path()));
        std::atomic<std::size_t> recorded = 0;
        const auto idOf = [](std::size_t index) { return "r" + std::to_string(index) + "x"; };
        constexpr std::size_t most = notify::WebhookPoster::mostUnsent;
        for (std::size_t index = 0; index < most + 2; ++index) {
            ledger.append(ledger::RequestOpened{idOf(index)});
            ledger.append(ledger::RequestReviewed{idOf(index), model::Verdict::Unknown,
                                                  model::encode(model::Request{.id = idOf(index)})},
                          [&recorded](const ledger::Failure&) { ++recorded; });
        }
        QTRY_VERIFY_WITH_TIMEOUT(recorded == most + 2, 60'000);

        notify::WebhookPoster poster(ledger.path());
        poster.configure(config::Webhook{hook.url()});
        for (std::size_t index = 0; index <= most; ++index) {
            poster.follow({.id = idOf(index), .state = model::RequestState::Pending});
            poster.follow({.id = idOf(index), .state = model::RequestState::Pending, .isAwaited = true});
        }
        for (std::size_t index = 0; index < most; ++index) {
            QVERIFY(isAbout(hook.serve(), idOf(index)));
        }
        poster.follow({.id = idOf(most + 1), .state = model::RequestState::Pending});
        QVERIFY(isAbout(hook.serve(), idOf(most + 1)));
    }

    void readsItsUrl_data()
    {
        QTest::addColumn<bool>("isTaken");
        for (const char* url : {"https://hooks.example.com/s3cr3t", "http://127.0.0.1:8080/s3cr3t",
                                "http://localhost/s3cr3t", "http://[::1]/s3cr3t"}) {
            QTest::newRow(url) << true;
        }
        for (const char* url : {"http://hooks.example.com/s3cr3t", "http://127.0.0.1.example.com/s3cr3t",
                                "http://localhost:80@example.com/s3cr3t", "file:///s3cr3t", "https:///s3cr3t",
                                "https://example.com/s3cr3t x", "s3cr3t"}) {
            QTest::newRow(url) << false;
        }
    }

    /// Only the configuration is read; nothing is posted.
    void readsItsUrl()
    {
        QFETCH(const bool, isTaken);
        const std::string url = QTest::currentDataTag();
        const os::TemporaryDirectory folder;
        os::writeFile(folder.path() / "hook.url", url + '\n');
        os::writeFile(folder.path() / "gate.toml", "[webhook]\nurl_file = 'hook.url'\n");
        try {
            COMPARE_TEXT(config::load(folder.path() / "gate.toml").webhook.value().url, url);
            QVERIFY(isTaken);
        } catch (const config::ConfigError& error) {
            const QString message = error.what();
            QVERIFY2(!isTaken && message.contains("line 2: `webhook.url_file`") && !message.contains("s3cr3t"),
                     error.what());
        }
    }
};

COUNTERSIGN_TEST(WebhookTest)

} // namespace countersign::test

#include "WebhookTest.moc"

#include "gate/server/Observations.h"
#include "gate/server/RawClient.h"

namespace countersign::test {

class LimitsTest : public QObject {
    Q_OBJECT

    static Gate::Options limited(const std::string& line) { return {.extraToml = "[limits]\n" + line}; }

private slots:
    void aTenMegabyteInsertWorksBesideOtherClients()
    {
        Gated gated({.mode = model::Mode::Write}, "create table lines (id int, line text)");
        std::string insert = "insert into lines values (0, '')";
        for (int row = 1; row < 50'000; ++row) {
            insert += ", (1, '" + std::string(200, 'x') + "')";
        }
        WireClient other(gated.gate.url());
        gated.client.send({wire::Query{insert}});
        COMPARE_TEXT(other.value("select count(*) from teams"), "8");
        COMPARE_TEXT(gated.client.receive(), "C(INSERT 0 50000) Z(I)");
    }

    void messageSize()
    {
        Gated gated(limited("message_bytes = 100000"));
        const std::string large(1'000'000, 'x');
        COMPARE_TEXT(gated.client.query("select '" + large + "'"), "E(54000) Z(I)");
        COMPARE_TEXT(gated.client.exchange(extended("select $1::text", {large})), "E(54000) Z(I)");
        gated.client.sendCopyData(large);
        COMPARE_TEXT(gated.client.query("select 1"), "T D(1) C(SELECT 1) Z(I)");

        gated.client.send({wire::Query{"copy teams (name) from stdin"}});
        gated.approve(std::nullopt, "G");
        gated.client.sendCopyData(large);
        COMPARE_TEXT(gated.client.receive(), "E(54000) closed");
        COMPARE_TEXT(gated.count("teams"), "8");
    }

    void nestingDepth()
    {
        Gated gated;
        std::string sum = "select 1";
        for (int term = 0; term < 100'000; ++term) {
            sum += "+1";
        }
        COMPARE_TEXT(gated.client.query(sum), "E(54000) Z(I)");
        COMPARE_TEXT(gated.client.value(sum.substr(0, 2008)), "1001");
    }

    void pipelineLength()
    {
        for (const char* limit : {"pipeline_messages = 100", "pipeline_bytes = 100000"}) {
            Gated gated(limited(limit));
            const auto sql = "select '" + std::string(1000, 'x') + "'";
            gated.client.send(std::vector<wire::FrontendMessage>(350, wire::Parse{"", sql}));
            COMPARE_TEXT(gated.client.exchange({wire::Sync{}}), "E(54000) Z(I)");
            COMPARE_TEXT(gated.client.value("select 1"), "1");
        }
    }

    void connections()
    {
        Gated gated(limited("connections = 2"));
        std::optional<WireClient> second(gated.gate.url());
        QVERIFY(mentions(loginError(gated.gate.url()), "2 connections is the gate's limit"));
        second.reset();
        QTRY_VERIFY_WITH_TIMEOUT(loginError(gated.gate.url()).empty(), patienceMilliseconds);
    }

    void loginTime()
    {
        const Database database;
        const Gate gate(database.url(), limited("login_time = '200ms'"));
        const RawClient silent(gate.port());
        COMPARE_TEXT(silent.error().sqlState(), "54000");
        COMPARE_TEXT(silent.receiveBytes(1), "");
    }

    void loginAttempts()
    {
        Gated gated(limited("login_attempts = 2"));
        // Otherwise libpq tries each password twice, with TLS and without.
        const auto wrong = gated.gate.url() + "?sslmode=disable&password=wrong";
        for (int attempt = 0; attempt < 2; ++attempt) {
            QVERIFY(mentions(loginError(wrong), "password authentication failed"));
        }
        QVERIFY(mentions(loginError(gated.gate.url()), "2 failed logins in a minute"));
        COMPARE_TEXT(gated.client.value("select 1"), "1");
    }

    void pendingRequests()
    {
        Gated gated(limited("pending_requests = 1"));
        gated.client.exchange({wire::Query{"delete from notes"}}, "N");
        WireClient other(gated.gate.url());
        COMPARE_TEXT(other.query("delete from comments"), "E(54000) Z(I)");
        gated.reject();
        COMPARE_TEXT(other.exchange({wire::Query{"delete from comments"}}, "N"), "N(00000)");
    }
};

COUNTERSIGN_TEST(LimitsTest)

} // namespace countersign::test

#include "LimitsTest.moc"

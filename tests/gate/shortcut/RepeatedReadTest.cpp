#include "gate/server/Observations.h"
#include "ledger/Reader.h"

namespace countersign::test {

/// What must hold for a read once the gate no longer parses it.
class RepeatedReadTest : public QObject {
    Q_OBJECT

    using Messages = std::vector<wire::FrontendMessage>;

    static constexpr const char* peek = "create function peek(n int) returns int language sql as 'select n'";
    static constexpr const char* peekThatDeletes =
        "create or replace function peek(n int) returns int language sql as 'delete from comments; select n'";

    static Messages executionOf(std::string_view statement)
    {
        return {wire::Bind{"", statement}, wire::Execute{""}, wire::Sync{}};
    }

    /// Returns the last replies.
    static std::string repeat(WireClient& client, const Messages& messages)
    {
        for (int time = 0; time < 4; ++time) {
            client.exchange(messages);
        }
        return client.exchange(messages);
    }

    static std::vector<Messages> waysToPeek(WireClient& client)
    {
        client.exchange({wire::Parse{"kept", "select peek(7)"}, wire::Sync{}});
        return {{wire::Query{"select peek(7)"}}, extended("select peek(7)"), executionOf("kept")};
    }

private slots:
    void runsBehindTheWall()
    {
        Gated gated({}, "create function walled(n int) returns text language sql"
                        " as $$ select current_setting('transaction_read_only') $$");
        for (const char* start : {"select", "begin"}) {
            gated.client.query(start);
            for (const auto& messages : {Messages{wire::Query{"select walled(1)"}}, extended("select walled(1)")}) {
                QVERIFY(mentions(repeat(gated.client, messages), "D(on)"));
                gated.client.query("savepoint lowers_the_wall");
                QVERIFY(mentions(gated.client.exchange(messages), "D(on)"));
            }
        }
    }

    void isHeldOnceAChangeMakesItHarmful()
    {
        Gated gated({}, peek);
        const auto ways = waysToPeek(gated.client);
        for (const auto& messages : ways) {
            QVERIFY(mentions(repeat(gated.client, messages), "D(7)"));
        }
        QVERIFY(mentions(gated.approve(peekThatDeletes), "C(CREATE FUNCTION)"));
        for (const auto& messages : ways) {
            gated.client.send(messages);
            QVERIFY(mentions(gated.reject(), "E(42501)"));
        }
    }

    void isHeldWhereOnlyItsOwnTransactionSeesTheChange()
    {
        Gated gated({}, peek);
        repeat(gated.client, {wire::Query{"select peek(7)"}});
        gated.client.query("begin");
        QVERIFY(mentions(gated.approve(peekThatDeletes), "C(CREATE FUNCTION)"));
        gated.client.send({wire::Query{"select peek(7)"}});
        QVERIFY(mentions(gated.reject(), "E(42501)"));
    }

    void isHeldOnceAReloadMakesItASecret()
    {
        Gated gated;
        const Messages read{wire::Query{"select name from teams where id = 1"}};
        QVERIFY(mentions(repeat(gated.client, read), "C(SELECT 1)"));
        gated.gate.configure({.targetToml = R"(sensitive = ["public.teams.name"])"});
        gated.gate.reload();
        gated.client.send(read);
        QVERIFY(mentions(gated.reject(), "E(42501)"));
    }

    void isNotMistakenForWhatTookItsName()
    {
        Gated gated({}, peek);
        gated.client.exchange({wire::Parse{"kept", "select peek(7)"}, wire::Sync{}});
        repeat(gated.client, executionOf("kept"));
        gated.approve("do $$ begin execute 'deallocate kept'; execute 'prepare kept as delete from comments'; end $$");
        gated.client.query("select count(*) from teams");
        COMPARE_TEXT(gated.client.exchange(executionOf("kept")), "E(26000) Z(I)");
    }

    void replacesTheUnnamedStatementAndPortal()
    {
        Gated gated;
        auto& client = gated.client;
        repeat(client, extended("select 1"));
        client.query("begin");
        client.exchange({wire::Parse{"", "delete from comments"}, wire::Bind{}, wire::Sync{}});
        COMPARE_TEXT(client.exchange(extended("select 2")), "1 2 D(2) C(SELECT 1) Z(T)");
        COMPARE_TEXT(client.exchange({wire::Execute{""}, wire::Sync{}}), "C(SELECT 0) Z(T)");
        COMPARE_TEXT(client.exchange(executionOf("")), "2 D(2) C(SELECT 1) Z(T)");
        client.query("commit");

        client.exchange(extended("select 3"));
        COMPARE_TEXT(client.exchange({wire::Describe{wire::Object::Statement, ""}, wire::Sync{}}), "t T Z(I)");
        client.exchange(extended("select 4"));
        client.query("select 5");
        COMPARE_TEXT(client.exchange(executionOf("")), "E(26000) Z(I)");
    }

    void leavesTheUnnamedPortalInSightIfItFails()
    {
        Gated gated({.targetToml = R"(sensitive = ["public.teams.name"])"});
        auto& client = gated.client;
        const auto aside = [&](std::string_view sql) {
            return client.exchange({wire::Parse{"", sql}, wire::Bind{"aside", ""}, wire::Execute{"aside"},
                                    wire::Close{wire::Object::Portal, "aside"}, wire::Sync{}});
        };
        repeat(client, extended("select '1'::int"));
        client.query("begin; prepare p as select 'a'::text");
        client.exchange({wire::Parse{"", "execute p"}, wire::Bind{}, wire::Sync{}});
        aside("deallocate p");
        aside("prepare p as select name from teams");
        aside("savepoint s");
        COMPARE_TEXT(client.exchange(extended("select 'x'::int")), "E(22P02) Z(E)");
        COMPARE_TEXT(aside("rollback to s"), "1 2 C(ROLLBACK) 3 Z(T)");
        client.send({wire::Execute{}, wire::Sync{}});
        QVERIFY(mentions(gated.reject(), "E(42501)"));
    }

    void failsAndIsCancelledLikeAnyOther()
    {
        Gated gated;
        repeat(gated.client, extended("select 1 / 1"));
        COMPARE_TEXT(gated.client.exchange(extended("select 1 / 0")), "1 E(22012) Z(I)");
        gated.client.query("begin");
        COMPARE_TEXT(gated.client.query("select 1 / 0"), "E(22012) Z(E)");
        COMPARE_TEXT(gated.client.query("select 1 / 1"), "E(25P02) Z(E)");
        gated.client.query("rollback");

        repeat(gated.client, {wire::Query{"select pg_sleep(0)"}});
        gated.client.send({wire::Query{"select pg_sleep(600)"}});
        QTRY_VERIFY_WITH_TIMEOUT(isSleeping(gated), patienceMilliseconds);
        gated.client.cancel();
        COMPARE_TEXT(gated.client.receive(), "T E(57014) Z(I)");
    }

    void isCounted()
    {
        Gated gated({}, peek);
        for (const auto& messages : waysToPeek(gated.client)) {
            repeat(gated.client, messages);
        }
        gated.gate.stop();
        std::int64_t reads = 0;
        for (const auto& entry : ledger::Reader(gated.gate.ledger()).entries(0, 100)) {
            if (const auto* counted = std::get_if<ledger::ReadsCounted>(&entry.event)) {
                QCOMPARE(counted->shapes.size(), 1U);
                COMPARE_TEXT(counted->shapes.front().sql, "select peek(?)");
                reads += counted->shapes.front().count;
            }
        }
        QCOMPARE(reads, 15);
    }
};

COUNTERSIGN_TEST(RepeatedReadTest)

} // namespace countersign::test

#include "RepeatedReadTest.moc"

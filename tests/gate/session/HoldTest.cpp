#include "gate/support/Gated.h"

namespace countersign::test {

using model::RequestState;

class HoldTest : public QObject {
    Q_OBJECT

private slots:
    void passesReads()
    {
        Gated gated;
        COMPARE_TEXT(gated.client.query("select count(*) from teams"), "T D(8) C(SELECT 1) Z(I)");
        COMPARE_TEXT(gated.client.exchange(extended("select name from teams where id = $1", {"2"})),
                     "1 2 D(Team 2) C(SELECT 1) Z(I)");
        COMPARE_TEXT(gated.client.query(""), "I Z(I)");
        COMPARE_TEXT(gated.client.query("select * from nowhere"), "E(42P01) Z(I)");
    }

    void givesTheServersSyntaxErrorAtOnce()
    {
        Gated gated;
        COMPARE_TEXT(gated.client.query("delete frm notes"), "E(42601) Z(I)");
        COMPARE_TEXT(gated.client.lastError()[wire::Diagnostic::Field::Position], "8");
        COMPARE_TEXT(gated.client.exchange(extended("select 'é', (")), "E(42601) Z(I)");
        COMPARE_TEXT(gated.client.lastError()[wire::Diagnostic::Field::Position], "14");
    }

    void rejectionRunsNothingAndCarriesTheReason()
    {
        Gated gated;
        COMPARE_TEXT(gated.client.exchange({wire::Query{"drop table comments"}}, "N"), "N(00000)");
        const auto held = gated.gate.nextPending();
        QVERIFY(gated.client.lastNotice().message().find(held.id) != std::string::npos);
        gated.gate.reject(held, "We need that table");
        COMPARE_TEXT(gated.client.receive(), "E(42501) Z(I)");
        QVERIFY(gated.client.lastError().message().ends_with("We need that table"));
        QVERIFY(gated.database.log().find("drop table comments") == std::string::npos);
        COMPARE_TEXT(gated.client.value("select count(*) from comments"), "800");
    }

    void showsTheResolvedStatement()
    {
        Gated gated;
        gated.client.query("set search_path = private, public; set datestyle = 'SQL, DMY'; set app.tenant = '7'");
        const std::string_view id("\0\0\0\0\0\0\0\3", 8);
        const std::string_view date("\0\0\0\1", 4);
        gated.client.send({wire::Parse{"", "delete from events where id = $1 and at > $2 and $3::text is null"},
                           wire::Bind{"", "", {wire::Format::Binary}, {id, date, std::nullopt}}, wire::Execute{""},
                           wire::Sync{}});
        COMPARE_TEXT(gated.approve(1), "N(00000) 1 2 C(DELETE 1) Z(I)");

        const auto& request = gated.held.request;
        QCOMPARE(request.statements.at(0).parameters, (std::vector<model::Value>{"3", "02/01/2000", std::nullopt}));
        QCOMPARE(request.statements.at(0).objects, std::vector<std::string>{"private.events"});
        QCOMPARE(request.target.searchPath, (std::vector<std::string>{"private", "public"}));
        COMPARE_TEXT(request.target.role, "migrator");
        COMPARE_TEXT(request.target.database, gated.database.name());
        COMPARE_TEXT(request.settings.at("DateStyle"), "SQL, DMY");
        COMPARE_TEXT(request.settings.at("app.tenant"), "7");
        QCOMPARE(request.evidence.impact.rows.at(0).count, 1);
    }

    void eachExecutionIsARequest()
    {
        Gated gated;
        COMPARE_TEXT(gated.client.exchange({wire::Parse{"remove", "delete from notes where id = $1"},
                                            wire::Describe{wire::Object::Statement, "remove"}, wire::Sync{}}),
                     "1 t n Z(I)");
        gated.client.send({wire::Bind{"", "remove", {}, {"1"}}, wire::Execute{""}, wire::Sync{}});
        COMPARE_TEXT(gated.approve(), "N(00000) 2 C(DELETE 1) Z(I)");
        gated.client.send({wire::Bind{"", "remove", {}, {"2"}}, wire::Execute{""}, wire::Sync{}});
        COMPARE_TEXT(gated.reject(), "N(00000) E(42501) Z(I)");
        gated.client.send({wire::Query{"execute remove(3)"}});
        COMPARE_TEXT(gated.reject(), "N(00000) E(42501) Z(I)");
        COMPARE_TEXT(gated.count("notes"), "1999");
    }

    void aLongNameCannotStandForAnotherStatement()
    {
        Gated gated({.mode = model::Mode::Write});
        const auto first = std::string(63, 'n') + "a";
        const auto second = std::string(63, 'n') + "b";
        gated.client.exchange({wire::Parse{first, "insert into teams (name) values ('New')"},
                               wire::Close{wire::Object::Statement, second}, wire::Parse{second, "delete from notes"},
                               wire::Sync{}});
        gated.client.send({wire::Bind{"", first}, wire::Execute{""}, wire::Sync{}});
        COMPARE_TEXT(gated.reject(), "N(00000) E(42501) Z(I)");
        COMPARE_TEXT(gated.held.request.statements.at(0).sql, "delete from notes");
    }

    void aBindAloneRunsNothing()
    {
        Gated gated;
        COMPARE_TEXT(gated.client.exchange({wire::Parse{"", "select private.job_limit()"}, wire::Bind{"p", ""},
                                            wire::Describe{wire::Object::Portal, "p"}, wire::Flush{}},
                                           "TE"),
                     "1 2 T");
        COMPARE_TEXT(gated.client.exchange({wire::Parse{"", "select 1"}, wire::Flush{}}, "1"), "1");
        COMPARE_TEXT(gated.count("private.jobs"), "31");
        gated.client.send({wire::Execute{"p"}, wire::Sync{}});
        COMPARE_TEXT(gated.approve(), "N(00000) D(10) C(SELECT 1) Z(I)");
        COMPARE_TEXT(gated.count("private.jobs"), "21");
    }

    void appliesTheThreeModes()
    {
        Gated gated({.mode = model::Mode::ReadOnly});
        constexpr auto insert = "insert into teams (name) values ('New')";
        COMPARE_TEXT(gated.client.query(insert), "E(25006) Z(I)");
        gated.gate.configure({.mode = model::Mode::Strict});
        gated.gate.reload();
        COMPARE_TEXT(gated.approve(insert), "N(00000) C(INSERT 0 1) Z(I)");
        gated.gate.configure({.mode = model::Mode::Write});
        gated.gate.reload();
        COMPARE_TEXT(gated.client.query(insert), "C(INSERT 0 1) Z(I)");
        COMPARE_TEXT(gated.count("teams"), "10");
    }

    void aTimedOutRequestStaysForAResend()
    {
        Gated gated({.holdTimeout = "300ms"});
        constexpr auto remove = "delete from notes where id = 1";
        COMPARE_TEXT(gated.client.query(remove), "N(00000) E(57014) Z(I)");
        gated.held = gated.gate.nextPending();
        gated.gate.approve(gated.held);
        COMPARE_TEXT(gated.count("notes"), "2000");

        gated.gate.configure({});
        gated.gate.reload();
        COMPARE_TEXT(WireClient(gated.gate.url()).query(remove), "N(00000) C(DELETE 1) Z(I)");
        QCOMPARE(gated.outcome(RequestState::Succeeded).rows.at(0).count, 1);
        gated.client.send({wire::Query{remove}});
        COMPARE_TEXT(gated.reject(), "N(00000) E(42501) Z(I)");
    }

    void expiryAnswersTheClient()
    {
        Gated gated({.requestLifetime = "1s"});
        COMPARE_TEXT(gated.client.query("delete from notes"), "N(00000) E(57014) Z(I)");
        COMPARE_TEXT(gated.client.value("select count(*) from notes"), "2000");
    }

    void aCancelWithdrawsTheRequest()
    {
        Gated gated;
        gated.client.send({wire::Query{"delete from notes"}});
        const auto held = gated.gate.nextPending();
        gated.client.cancel();
        COMPARE_TEXT(gated.client.receive(), "N(00000) E(57014) Z(I)");
        gated.gate.awaitState(held.id, RequestState::Withdrawn);
        COMPARE_TEXT(gated.client.value("select count(*) from notes"), "2000");
    }

    void aRequestOutlivesItsConnectionButNotItsTransaction()
    {
        Gated gated;
        std::optional<WireClient> outside(gated.gate.url());
        outside->send({wire::Query{"delete from notes"}});
        const auto stays = gated.gate.nextPending();
        std::optional<WireClient> inside(gated.gate.url());
        inside->query("begin");
        inside->send({wire::Query{"delete from comments"}});
        const auto goes = gated.gate.nextPending();
        outside.reset();
        inside.reset();
        gated.gate.awaitState(goes.id, RequestState::Withdrawn);
        QCOMPARE(gated.gate.record(stays.id).summary.state, RequestState::Pending);
    }

    void aRefusalFailsTheTransactionAsAServerErrorWould()
    {
        Gated gated({.mode = model::Mode::Write});
        gated.client.query("begin; insert into teams (name) values ('Kept'); savepoint s");
        gated.client.send({wire::Query{"delete from teams where name = 'Kept'"}});
        COMPARE_TEXT(gated.reject(), "N(00000) E(42501) Z(E)");
        QCOMPARE(gated.held.request.evidence.impact.rows.at(0).count, 1);
        COMPARE_TEXT(gated.held.request.transaction.value().statements.at(0).result, "INSERT 0 1");
        COMPARE_TEXT(gated.client.query("select 1"), "E(25P02) Z(E)");
        COMPARE_TEXT(gated.client.query("delete from notes"), "E(25P02) Z(E)");
        COMPARE_TEXT(gated.client.query("rollback to s; commit"), "C(ROLLBACK) C(COMMIT) Z(I)");
        COMPARE_TEXT(gated.count("teams"), "9");
    }

    void clientsThatNeverReadHoldNobodyUp()
    {
        Gated gated;
        std::vector<wire::FrontendMessage> flood;
        for (int pair = 0; pair < 900; ++pair) {
            flood.insert(flood.end(), {wire::Query{"select repeat('x', 7000)"}, wire::Query{"selec"}});
        }
        std::vector<WireClient> deaf;
        for (int count = 0; count < 10; ++count) {
            deaf.emplace_back(gated.gate.url()).send(flood);
        }
        const std::string stalled = "pg_stat_activity where datname = current_database() and application_name = ''"
                                    " and state_change < now() - interval '1 s'";
        QTRY_VERIFY_WITH_TIMEOUT(gated.count(stalled) == "11", 120'000);
        COMPARE_TEXT(gated.approve("delete from notes where id = 1"), "N(00000) C(DELETE 1) Z(I)");
    }

    void passwordsReachOnlyTheTarget()
    {
        Gated gated;
        COMPARE_TEXT(gated.approve("create role hold_test_login login password 'open sesame'"),
                     "N(00000) C(CREATE ROLE) Z(I)");
        QVERIFY(gated.held.document.find("sesame") == std::string::npos);
        QVERIFY(gated.database.log().find("open sesame") != std::string::npos);
    }
};

COUNTERSIGN_TEST(HoldTest)

} // namespace countersign::test

#include "HoldTest.moc"

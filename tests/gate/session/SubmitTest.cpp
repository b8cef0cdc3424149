#include "gate/acts/Acting.h"
#include "gate/session/Calling.h"
#include "os/Files.h"

namespace countersign::test {

class SubmitTest : public QObject {
    Q_OBJECT

    using State = model::RequestState;

    static constexpr const char* deletion = "delete from comments where id <= 3";

    static model::RequestStatus submit(WireClient& client, const std::string& sql)
    {
        return model::decodeRequestStatus(call(client, "submit", sql));
    }

    /// The agent leaves at once.
    static HeldRequest submitAndLeave(Gated& gated, const std::string& sql)
    {
        WireClient client(gated.gate.url());
        submit(client, sql);
        return gated.held = gated.gate.nextPending();
    }

    static model::RequestStatus statusOf(const Gate& gate, const model::RequestId& id)
    {
        WireClient client(gate.url());
        return model::decodeRequestStatus(call(client, "request", id));
    }

private slots:
    void runsOnceOnApprovalWithTheSessionsSettings()
    {
        Gated gated({}, "create schema side; create table side.marks (note text); insert into side.marks values ('')");
        const std::string sql = "/* countersign:reason Tidying */ delete from marks; insert into marks values "
                                "(current_setting('app.mark') || ' ' || current_setting('TimeZone'))";
        gated.client.query("set search_path = side, public; set timezone = 'Asia/Tokyo'; set app.mark = 'a\\ b'");
        const auto status = submit(gated.client, sql);
        QVERIFY(status.isUnattended);
        gated.held = gated.gate.nextPending();
        COMPARE_TEXT(gated.held.id, status.id);
        QVERIFY(gated.held.request.isUnattended);
        QCOMPARE(gated.held.request.statements.size(), 2U);
        COMPARE_TEXT(gated.held.request.claims.reason, "Tidying");
        COMPARE_TEXT(submit(gated.client, sql).id, status.id);

        gated.gate.approve(gated.held);
        QCOMPARE(gated.outcome(State::Succeeded).rows.size(), 2U);
        gated.gate.restart();
        COMPARE_TEXT(gated.database.value("select string_agg(note, ',') from side.marks"), "a\\ b Asia/Tokyo");
        const auto ended = statusOf(gated.gate, status.id);
        QCOMPARE(ended.state, State::Succeeded);
        QVERIFY(ended.isUnattended && ended.request == gated.held.request);
        QCOMPARE(gated.gate.countersign({"audit", "verify"}).status, 0);
    }

    void keepsTheSessionsRole()
    {
        Gated gated({}, "create table marks (who name); grant insert on marks to anon");
        gated.client.query("set role anon");
        submit(gated.client, "insert into marks values (current_user)");
        gated.held = gated.gate.nextPending();
        COMPARE_TEXT(gated.held.request.target.role, "anon");
        gated.gate.approve(gated.held);
        QCOMPARE(gated.outcome(State::Succeeded).rows.size(), 1U);
        COMPARE_TEXT(gated.database.value("select who from marks"), "anon");
    }

    void keepsToTheCapAndToOneTransaction()
    {
        Gated gated;
        gated.gate.approve(submitAndLeave(gated, deletion), 2);
        QVERIFY(gated.outcome(State::Failed).detail.starts_with("Rolled back"));
        gated.gate.approve(submitAndLeave(gated, "begin; delete from comments; select 1 / 0; commit"));
        QVERIFY(gated.outcome(State::Failed).detail.ends_with("(22012)"));

        const auto insertion = submitAndLeave(gated, "insert into teams (id, name) values (901, 'a'), (902, 'b')");
        gated.gate.configure({.mode = model::Mode::Write,
                              .extraToml = "[standing_rules.teams]\nagents = ['assistant']\ntargets = ['app']\n"
                                           "relations = ['public.teams']\nactions = ['insert']\nmax_rows = 10"});
        gated.gate.reload();
        gated.gate.approve(insertion, 1);
        QVERIFY(gated.outcome(State::Failed).detail.starts_with("Rolled back"));
        COMPARE_TEXT(gated.count("comments"), "800");
        COMPARE_TEXT(gated.count("teams"), "8");
    }

    void sharesNoApprovalWithAPlainSend()
    {
        Gated gated;
        HeldRequest plain;
        {
            WireClient leaver(gated.gate.url());
            leaver.send({wire::Query{deletion}});
            plain = gated.gate.nextPending();
        }
        QTRY_VERIFY(!gated.gate.record(plain.id).summary.isAwaited);
        gated.gate.approve(plain);
        const auto submitted = submitAndLeave(gated, deletion);
        QVERIFY(submitted.id != plain.id);
        QCOMPARE(statusOf(gated.gate, plain.id).state, State::Approved);
        COMPARE_TEXT(gated.count("comments"), "800");

        COMPARE_TEXT(gated.client.query(deletion), "N(00000) C(DELETE 3) Z(I)");
        gated.client.send({wire::Query{deletion}});
        gated.reject();
        QVERIFY(gated.held.id != submitted.id);
        gated.gate.reject(submitted, "Done already");
        COMPARE_TEXT(statusOf(gated.gate, submitted.id).outcome.value().detail, "Done already");
    }

    void followsItsSuccessor()
    {
        Gated gated({.accessRules = os::readFile(sourcePath("tests/corpus/access.toml"))});
        const auto first = submitAndLeave(gated, deletion);
        const auto rules = model::decodeRulesText(gated.client.value("select countersign.rules()"));
        const model::SaveRules saving{Gate::target, "[tables.\"public.todos\"]\nmember.select = true",
                                      rules.sha256.value(), first.id};
        gated.gate.connect().perform(signAct(gated.gate, saving, gated.gate.key()));
        gated.held = gated.gate.nextPending();
        QVERIFY(statusOf(gated.gate, first.id).supersededBy == gated.held.id);
        COMPARE_TEXT(submit(gated.client, deletion).id, gated.held.id);
        gated.gate.approve(gated.held);
        QVERIFY(gated.outcome(State::Succeeded).detail.empty());
        COMPARE_TEXT(gated.count("comments"), "797");
        gated.gate.restart();
        QVERIFY(statusOf(gated.gate, first.id).supersededBy == gated.held.id);
        QVERIFY(!statusOf(gated.gate, gated.held.id).supersededBy);
    }

    void isUnattendedThoughItsReviewNeverEnded()
    {
        Gated gated;
        const auto id = submit(gated.client, "delete from comments where id = 1 and (select pg_sleep(60)) is null").id;
        gated.gate.restart(SIGKILL);
        const auto status = statusOf(gated.gate, id);
        QCOMPARE(status.state, State::Withdrawn);
        QVERIFY(status.isUnattended);
    }

    void takesAPlaceAmongTheConnections()
    {
        Gated gated({.extraToml = "[limits]\nconnections = 2"});
        {
            const WireClient second(gated.gate.url());
            COMPARE_TEXT(failureOf(gated.client, "submit", deletion), "54000");
        }
        QTRY_VERIFY(failureOf(gated.client, "submit", "select") != "54000");

        gated.client.send({wire::Query{"select countersign.submit('select pg_sleep(600)')"}});
        QTRY_VERIFY(gated.count("pg_stat_activity where datname = current_database() and wait_event = 'PgSleep'") ==
                    "1");
        QVERIFY_THROWS_EXCEPTION(std::exception, postgres::Connection(gated.gate.url()).query("select"));
        gated.client.cancel();
        COMPARE_TEXT(gated.client.receive(), "E(57014) Z(I)");

        // An approval is never spent on a refusal for want of a place.
        submit(gated.client, deletion);
        gated.held = gated.gate.nextPending();
        const WireClient second(gated.gate.url());
        gated.gate.approve(gated.held);
        QCOMPARE(gated.outcome(State::Succeeded).rows.size(), 1U);
    }

    void endsHonestlyWhereItCannotRun()
    {
        Gated gated({.extraToml = otherAgentToml()});
        const auto stopped = submitAndLeave(gated, deletion);
        gated.gate.restart(SIGKILL);
        QCOMPARE(statusOf(gated.gate, stopped.id).state, State::Withdrawn);

        submitAndLeave(gated, "delete from notes");
        gated.database.execute("alter table notes rename to old_notes; create table notes as select 1 as id");
        gated.gate.approve(gated.held);
        QVERIFY(gated.outcome(State::Failed).rows.empty());
        COMPARE_TEXT(gated.count("notes"), "1");

        submitAndLeave(gated, deletion);
        postgres::Connection admin(gated.database.superuserUrl());
        admin.query("alter database " + gated.database.name() + " connection limit 0");
        gated.gate.approve(gated.held);
        QVERIFY(gated.outcome(State::Failed).detail.starts_with("Nothing ran: the gate could not reach the target"));
        admin.query("alter database " + gated.database.name() + " connection limit -1");

        WireClient other(otherAgentUrl(gated.gate));
        const auto removed = submit(other, deletion);
        gated.gate.nextPending();
        COMPARE_TEXT(failureOf(other, "request", stopped.id), "42704");
        gated.gate.configure({});
        gated.gate.reload();
        gated.gate.awaitState(removed.id, State::Withdrawn);

        const auto frozen = submitAndLeave(gated, deletion);
        gated.gate.connect().perform(signAct(gated.gate, model::Freeze{}, gated.gate.key()));
        gated.gate.awaitState(frozen.id, State::Withdrawn);
        WireClient client(gated.gate.url());
        COMPARE_TEXT(failureOf(client, "submit", deletion), "25006");
        COMPARE_TEXT(gated.count("comments"), "800");
    }

    void aStopWhileItRunsRollsItBack()
    {
        Gated gated;
        gated.gate.approve(submitAndLeave(gated, "delete from comments; select pg_sleep(2)"));
        QTRY_VERIFY(gated.count("pg_stat_activity where datname = current_database() and wait_event = 'PgSleep'") ==
                    "1");
        gated.gate.restart();
        QCOMPARE(statusOf(gated.gate, gated.held.id).state, State::Failed);
        COMPARE_TEXT(gated.count("comments"), "800");
    }

    void whatPassesRunsAtOnceAndCanBeCancelled()
    {
        Gated gated({.mode = model::Mode::Write});
        const std::string insertion = "insert into teams (id, name) values (901, 'a')";
        QVERIFY(submit(gated.client, insertion) == model::RequestStatus{.state = State::Succeeded});
        COMPARE_TEXT(failureOf(gated.client, "submit", insertion), "23505");
        COMPARE_TEXT(gated.count("teams"), "9");
        QCOMPARE(submit(gated.client, "select repeat('x', 100000) from generate_series(1, 50)").state,
                 State::Succeeded);

        gated.client.send({wire::Query{"select countersign.submit('select pg_sleep(600)')"}});
        QTRY_VERIFY(gated.count("pg_stat_activity where datname = current_database() and wait_event = 'PgSleep'") ==
                    "1");
        gated.client.cancel();
        COMPARE_TEXT(gated.client.receive(), "E(57014) Z(I)");
    }

    void refusesWhatNeedsAClient()
    {
        Gated gated({.mode = model::Mode::Write});
        for (const char* sql : {"begin; delete from notes", "delete from notes; commit; delete from comments",
                                "delete from notes; rollback", "copy notes from stdin"}) {
            COMPARE_TEXT(failureOf(gated.client, "submit", sql), "0A000");
        }
        const std::string secret = "alter role anon password 'hunter2'; rollback";
        COMPARE_TEXT(failureOf(gated.client, "submit", secret), "0A000");
        COMPARE_TEXT(gated.client.query("select countersign.submit(" + sql::quoteLiteral(secret) + ')'),
                     "E(0A000) Z(I)");
        COMPARE_TEXT(failureOf(gated.client, "submit", "delete frm notes"), "42601");
        COMPARE_TEXT(failureOf(gated.client, "submit", "select countersign.submit('select')"), "22023");
        gated.client.query("begin");
        COMPARE_TEXT(failureOf(gated.client, "submit", deletion), "25001");
        gated.client.query("rollback; create temp table comments (id int)");
        COMPARE_TEXT(failureOf(gated.client, "submit", deletion), "0A000");
        QCOMPARE(gated.gate.connect().pending().size(), 0U);
        gated.gate.stop();
        const auto recorded = QByteArray::fromStdString(os::readFile(gated.gate.ledger()));
        QVERIFY(recorded.contains("alter role anon") && !recorded.contains("hunter2"));
    }
};

COUNTERSIGN_TEST(SubmitTest)

} // namespace countersign::test

#include "SubmitTest.moc"

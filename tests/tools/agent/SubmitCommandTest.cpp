#include "agent/Requests.h"
#include "gate/session/Calling.h"
#include "os/Files.h"
#include "support/Gate.h"
#include "support/Postgres.h"
#include "support/Registry.h"
#include "tools/VerifyEnds.h"

namespace countersign::agent {

class SubmitCommandTest : public QObject {
    Q_OBJECT

    [[nodiscard]] os::Command submitting(std::string_view sql) const
    {
        const std::filesystem::path file = m_gate->folder() / "change.sql";
        os::writeFile(file, sql);
        return m_gate->command({"submit", file});
    }

    static os::Completion endOf(os::Process& process) { return {process.wait(), process.output(), process.errors()}; }

    std::optional<test::Database> m_database;
    std::optional<test::Gate> m_gate;

private slots:
    void initTestCase()
    {
        m_database.emplace(test::Database::Content::Empty);
        m_database->execute(
            "create table items (id int primary key, note text); insert into items values (1), (2), (3)");
        m_gate.emplace(m_database->url(), test::Gate::Options{.extraToml = test::otherAgentToml()});
    }

    void cleanupTestCase()
    {
        m_gate.reset();
        m_database.reset();
    }

    void runsAWholeFileOnOneApproval()
    {
        os::Process process(
            submitting("\xEF\xBB\xBF-- tidy\r\ndelete from items where id = 1;\r\nupdate items set note = 'a\r\nb'"));
        m_gate->approve(m_gate->nextPending());
        VERIFY_ENDS(endOf(process), 0, "was approved, and ran");
        QVERIFY(m_database->value("select count(*) from items where note = E'a\\r\\nb'") == "2");
    }

    void tellsOfARejection()
    {
        os::Process process(submitting("delete from items"));
        m_gate->reject(m_gate->nextPending(), "Those are in use");
        VERIFY_ENDS(endOf(process), 1, "rejected: Those are in use");
    }

    void leavesItsRequestWhenItIsStopped()
    {
        os::Process process(submitting("insert into items values (9)"));
        const auto held = m_gate->nextPending();
        process.stop();
        GateConnection stranger(test::otherAgentUrl(*m_gate), "test");
        QVERIFY_THROWS_EXCEPTION(GateError, withdraw(stranger, held.id));
        m_gate->approve(held);
        m_gate->awaitState(held.id, model::RequestState::Succeeded);
        QVERIFY(m_database->value("select count(*) from items where id = 9") == "1");
    }

    void withdrawsItsRequestOnCtrlC()
    {
        os::Process process(submitting("delete from items where id = 2"));
        const auto held = m_gate->nextPending();
        QTRY_VERIFY(process.errors().find("Ctrl-C") != std::string::npos);
        process.signal(SIGINT);
        VERIFY_ENDS(endOf(process), 1, "ended as withdrawn");
        m_gate->awaitState(held.id, model::RequestState::Withdrawn);
    }

    void endsAtOnceWhereNobodyNeedDecide()
    {
        VERIFY_ENDS(os::run(submitting("select 1")), 0, "needed no approval");
        VERIFY_ENDS(os::run(submitting("delete form items")), 1, "syntax error");
        VERIFY_ENDS(os::run(submitting("\n")), 2, "holds no SQL");
        VERIFY_ENDS(m_gate->countersign({"submit", "-", "--url", ""}, "select 1"), 2, "COUNTERSIGN_URL");
    }
};

COUNTERSIGN_TEST(SubmitCommandTest)

} // namespace countersign::agent

#include "SubmitCommandTest.moc"

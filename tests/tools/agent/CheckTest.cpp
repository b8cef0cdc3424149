#include "agent/Check.h"
#include "model/Encoding.h"
#include "os/Files.h"
#include "support/Gate.h"
#include "support/Postgres.h"
#include "support/Registry.h"
#include "tools/VerifyEnds.h"

namespace countersign::agent {

class CheckTest : public QObject {
    Q_OBJECT

    os::Completion checkInput(std::string sql) const { return m_gate->countersign({"check", "-"}, std::move(sql)); }

    std::optional<test::Database> m_database;
    std::optional<test::Gate> m_gate;

private slots:
    void initTestCase()
    {
        m_database.emplace(test::Database::Content::Empty);
        m_database->execute("create table items (id int primary key); insert into items select generate_series(1, 10)");
        m_gate.emplace(m_database->url());
    }

    void cleanupTestCase()
    {
        m_gate.reset();
        m_database.reset();
    }

    void reviewsAFileFromWindowsWithNothingHeldOrRun()
    {
        const std::filesystem::path file = m_gate->folder() / "change.sql";
        os::writeFile(file, "\xEF\xBB\xBF-- tidy up\r\ndelete from items\r\n where id <= 3;\r\n");
        VERIFY_ENDS(m_gate->countersign({"check", file}), 0, "Deletes 3 rows of public.items");
        const model::Request request = model::decodeRequest(m_gate->countersign({"check", file, "--json"}).output);
        QCOMPARE(request.evidence.impact.rows.at(0).count.value_or(0), 3);
        QVERIFY(m_database->value("select count(*) from items") == "10");
        QVERIFY(m_gate->connect().pending().empty());
    }

    void exitsByWhatItFound()
    {
        VERIFY_ENDS(checkInput("alter table items enable row level security"), 3, "Access unknown");
        VERIFY_ENDS(checkInput("delete form items"), 1, "syntax error");
    }

    void aFailureOnTheTwinNeverPasses()
    {
        model::Evidence evidence{.access = {model::Verdict::Holds}};
        QCOMPARE(resultOf(evidence), CheckResult::Passed);
        evidence.impact.failure = model::RehearsalFailure{};
        QCOMPARE(resultOf(evidence), CheckResult::Failed);
        QCOMPARE(resultOf({.access = {model::Verdict::Violated}}), CheckResult::Failed);
    }

    void refusesWhatIsNotSqlText()
    {
        VERIFY_ENDS(checkInput(std::string("\xFF\xFEs\0", 4)), 2, "standard input is UTF-16");
        VERIFY_ENDS(checkInput(std::string("s\0e\0", 4)), 2, "zero byte");
        VERIFY_ENDS(checkInput("select\n'caf\xE9'"), 2, "line 2 of standard input is not UTF-8");
        VERIFY_ENDS(checkInput(" \r\n"), 2, "holds no SQL");
        VERIFY_ENDS(m_gate->countersign({"check", m_gate->folder() / "absent.sql"}), 2, "absent.sql");
    }

    void needsTheGatesUrl()
    {
        os::Command command = m_gate->command({"check", "-"});
        command.environment["COUNTERSIGN_URL"] = "";
        command.input = "delete from items";
        VERIFY_ENDS(os::run(command), 2, "--url");
        command.arguments.insert(command.arguments.end(), {"--url", m_gate->url()});
        VERIFY_ENDS(os::run(command), 0, "Deletes 10 rows");
    }
};

COUNTERSIGN_TEST(CheckTest)

} // namespace countersign::agent

#include "CheckTest.moc"

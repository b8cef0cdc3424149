#include "model/Names.h"
#include "support/Gate.h"
#include "support/Paths.h"
#include "support/Postgres.h"
#include "support/Registry.h"
#include "tools/VerifyEnds.h"

#include <QJsonArray>
#include <QJsonDocument>

namespace countersign::operate {

class HistoryCommandTest : public QObject {
    Q_OBJECT

    [[nodiscard]] os::Completion history(std::vector<std::string> arguments) const
    {
        arguments.insert(arguments.begin(), "history");
        return m_gate->countersign(std::move(arguments));
    }

    [[nodiscard]] QJsonDocument json(std::vector<std::string> arguments) const
    {
        arguments.emplace_back("--json");
        return QJsonDocument::fromJson(QByteArray::fromStdString(history(std::move(arguments)).output));
    }

    /// The whole of the newest entry that the search finds.
    [[nodiscard]] os::Completion newest(std::vector<std::string> arguments) const
    {
        return history({"--entry", std::to_string(json(std::move(arguments))[0]["sequence"].toInt())});
    }

    std::optional<test::Database> m_database;
    std::optional<test::Gate> m_gate;

private slots:
    void initTestCase() { m_database.emplace(test::Database::Content::Empty); }

    void cleanup() { m_gate.reset(); }

    void cleanupTestCase() { m_database.reset(); }

    void findsARequestByItsWordsAndItsFate()
    {
        m_gate.emplace(m_database->url());
        const os::Process psql({.program = test::postgresProgram("psql"),
                                .arguments = {"-X", m_gate->url(), "-c", "create table aardvarks (id int)"}});
        const auto held = m_gate->nextPending();
        QVERIFY(json({"--outcome", "pending"})[0]["request"]["is_awaited"].toBool());
        m_gate->reject(held, "Wrong animal");
        m_gate->awaitState(held.id, model::RequestState::Rejected);

        VERIFY_ENDS(history({"--search", "aardvark ANIMAL", "--approver", "alice", "--outcome", "rejected", "--class",
                             std::string(nameOf(held.request.statementClass)), "--target", "app", "--agent",
                             "assistant", "--since", "1h"}),
                    0, "Request " + held.id + " rejected");
        VERIFY_ENDS(newest({"--kind", "request,drift"}), 0, "Wrong animal");
        VERIFY_ENDS(history({"--until", "2020-01-01"}), 0, "Nothing in the history matches.");
        QCOMPARE(history({"--search", "zebra", "--json"}).output, "[]\n");
        QCOMPARE(json({"--all", "--limit", "2"}).array().size(), 2);
        QCOMPARE(json({}).array().size(), 1);
        QCOMPARE(json({})[0]["id"].toString().toStdString(), held.id);

        VERIFY_ENDS(history({"--kind", "writes"}), 2, "failed_login");
        VERIFY_ENDS(history({"--since", "yesterday"}), 2, "--since");
        VERIFY_ENDS(history({"--entry", "1", "--all"}), 2, "takes no filter");
        VERIFY_ENDS(history({"--entry", "9999"}), 1, "has no line 9999");
    }

    void countsReadsByShapeUntilTheGateStops()
    {
        m_gate.emplace(m_database->url());
        postgres::Connection agent(m_gate->url());
        agent.executeScript(
            "begin; select 1 where 2 in (3, 4, 5); select 6 /* hunter2 */\nwhere 7 in ('8', 9); commit");
        agent.query("select length($1)", {"hunter2"});
        agent.executeScript("set application_name = hunter2");
        agent.executeScript("select $$hunter2$$ as \"postgresql://u:hunter2@h\"");
        agent.executeScript("select '" + std::string(1 << 20, 'x') + "hunter2' is null");
        QVERIFY(json({"--kind", "read"}).array().isEmpty());
        m_gate->restart();

        const auto shown = newest({"--kind", "read", "--search", "length"});
        VERIFY_ENDS(shown, 0, "2 × select ? where ? in (?, …)\n");
        VERIFY_ENDS(shown, 0, "1 × select length($1)\n");
        VERIFY_ENDS(shown, 0, "1 × set application_name = ?\n");
        VERIFY_ENDS(shown, 0, "1 × select ? …\n");
        QVERIFY2(shown.output.find("hunter2") == std::string::npos, shown.output.c_str());
        QVERIFY(shown.output.find("commit") == std::string::npos);
        VERIFY_ENDS(m_gate->countersign({"audit", "verify"}), 0, "entries");
    }

    void recordsReadsInFullWhereATargetAsks()
    {
        m_gate.emplace(m_database->url(), test::Gate::Options{.targetToml = "reads = \"full\""});
        postgres::Connection agent(m_gate->url());
        agent.query("select 'host=db password=hunter2', length($1)", {"pangolin\x1b[2J"});
        const auto shown = newest({"--search", "pangolin"});
        VERIFY_ENDS(shown, 0, "password=redacted:");
        VERIFY_ENDS(shown, 0, "$1: 'pangolin⟦U+001B⟧[2J'");
        m_gate->restart();
        VERIFY_ENDS(history({"--search", "hunter2"}), 0, "Nothing in the history matches.");
        QCOMPARE(json({"--search", "length"}).array().size(), 1);
    }
};

COUNTERSIGN_TEST(HistoryCommandTest)

} // namespace countersign::operate

#include "HistoryCommandTest.moc"

#include "Browsing.h"
#include "Deployment.h"
#include "os/Files.h"
#include "signing/Digest.h"

#include <QProcess>

#include <libpq-fe.h>

using namespace countersign;

namespace {

/// A driver's connection, which prepares one statement and executes it without waiting for the result.
class PreparingClient {
public:
    PreparingClient(const std::string& url, const char* sql)
        : m_connection(PQconnectdb(url.c_str()), &PQfinish)
    {
        PQsetNoticeProcessor(
            m_connection.get(), [](void*, const char*) {}, nullptr);
        const Result prepared(PQprepare(m_connection.get(), "statement", sql, 0, nullptr), &PQclear);
        if (PQresultStatus(prepared.get()) != PGRES_COMMAND_OK) {
            throw std::runtime_error(PQerrorMessage(m_connection.get()));
        }
    }

    void execute(const char* value)
    {
        PQsendQueryPrepared(m_connection.get(), "statement", 1, &value, nullptr, nullptr, 0);
    }

    bool isWaiting() { return PQconsumeInput(m_connection.get()) == 1 && PQisBusy(m_connection.get()) == 1; }

    /// The command tag, or the error's SQLSTATE and message.
    QString result()
    {
        test::waitUntil("the client's result", [this] { return !isWaiting(); });
        QString text;
        while (const Result next{PQgetResult(m_connection.get()), &PQclear}) {
            const char* state = PQresultErrorField(next.get(), PG_DIAG_SQLSTATE);
            text += state == nullptr ? QString(PQcmdStatus(next.get()))
                                     : QString(state) + ' ' + PQresultErrorMessage(next.get());
        }
        return text;
    }

private:
    using Result = std::unique_ptr<PGresult, decltype(&PQclear)>;

    std::unique_ptr<PGconn, decltype(&PQfinish)> m_connection;
};

constexpr const char* deleteTeam = "delete from teams where id = $1";

} // namespace

/// The main job, with the real gate, PostgreSQL, keychain, clients and window. The steps run in order.
class EndToEndTest : public QObject {
    Q_OBJECT

private slots:
    void initTestCase();
    void aReadPassesUnprompted();
    void aRejectedDropLeavesTheTable();
    void aDeleteRunsOnlyOnceApproved();
    void thePreparedStatementNeedsANewApproval();
    void sshKeygenVerifiesAnExportedReceipt();
    void theHistoryOutlivesARestart();
    void requestsQueueUpAndCanBeWithdrawn();
    void theQueueCatchesUpAfterAKill();
    void withNoConsoleTheClientTimesOut();
    void cleanupTestCase();

private:
    std::optional<test::Deployment> m_site;
    std::optional<test::Console> m_console;
    std::optional<PreparingClient> m_client;
    model::RequestId m_approved;
};

/// The first launch: the key is made in the window, and enrolled with the command that the window shows.
void EndToEndTest::initTestCase()
{
    qputenv("USER", "dana");
    m_site.emplace();
    m_console.emplace(m_site->gate.socket());
    m_console->createKey();

    const QStringList words = QProcess::splitCommand(m_console->text("enrolCommand").replace('\'', '"'));
    os::Command enrol = m_site->gate.command({});
    std::ranges::transform(words.sliced(1), std::back_inserter(enrol.arguments), &QString::toStdString);
    enrol.environment["COUNTERSIGN_CONFIG"] = m_site->gate.configFile();
    const os::Completion enrolled = os::run(enrol);
    QVERIFY2(enrolled.status == 0, enrolled.errors.c_str());
    EVENTUALLY_EQUAL(m_console->text("keyStatus"), "Key locked");
    m_console->open(test::Console::Queue);
}

void EndToEndTest::aReadPassesUnprompted()
{
    const os::Completion read = os::run(m_site->psql("select count(*) from teams"), std::chrono::minutes(1));
    QCOMPARE(read.errors, "");
    QCOMPARE(read.output, "8\n");
    QVERIFY(m_site->gate.connect().history().requests.empty());
    QCOMPARE(m_console->text("noticeTitle"), "Nothing is waiting for you");
}

void EndToEndTest::aRejectedDropLeavesTheTable()
{
    os::Process psql(m_site->psql("DROP TABLE comments"));
    EVENTUALLY(m_console->text("sql").startsWith("DROP TABLE comments"));
    VERIFY_CONTAINS(m_console->text("headline"), "public.comments");
    VERIFY_CONTAINS(test::rowsOf(m_console->view("rowsTable")).front(), "public.comments|drop|800");
    QVERIFY(psql.isRunning());
    test::photograph(m_console->window(), "real-drop");

    m_console->click("reject");
    m_console->type("reason", "We still need the comments");
    m_console->sign();
    EVENTUALLY(!psql.isRunning());
    QCOMPARE(psql.wait(), 1);
    VERIFY_CONTAINS(psql.errors().c_str(), "42501");
    VERIFY_CONTAINS(psql.errors().c_str(), "We still need the comments");
    QCOMPARE(m_site->database.value("select count(*) from comments"), "800");
    QCOMPARE(m_site->timesLogged("DROP TABLE comments"), 0);
}

void EndToEndTest::aDeleteRunsOnlyOnceApproved()
{
    m_client.emplace(m_site->gate.url(), deleteTeam);
    m_client->execute("8");
    EVENTUALLY(m_console->text("sql").startsWith(QString(deleteTeam) + "\n$1 = '8'"));
    m_approved = m_site->gate.connect().pending().at(0).id;
    const QStringList rows = test::rowsOf(m_console->view("rowsTable"));
    QCOMPARE(rows.front(), "public.teams|delete|1 of 8||counted");
    VERIFY_CONTAINS(rows.join('\n'), "  └ public.comments|delete|100 of 800||counted");
    m_console->openTab("Sample");
    QCOMPARE(test::rowsOf(m_console->view("sampleTable")), QStringList("deleted|8|Team 8"));

    m_console->click("approve");
    m_console->type("confirm", test::Gate::target);
    QVERIFY(m_client->isWaiting());
    QCOMPARE(m_site->timesLogged(deleteTeam), 0);
    QCOMPARE(m_site->database.value("select count(*) from teams"), "8");

    m_console->sign();
    QCOMPARE(m_client->result(), "DELETE 1");
    QCOMPARE(m_site->timesLogged(deleteTeam), 1);
    QCOMPARE(m_site->database.value("select count(*) from teams where id = 8"), "0");
    EVENTUALLY(m_console->text("lastOutcome").startsWith("Succeeded"));
}

void EndToEndTest::thePreparedStatementNeedsANewApproval()
{
    QVERIFY(m_client);
    for (const char* team : {"8", "7"}) {
        m_client->execute(team);
        EVENTUALLY(m_console->text("sql").contains(QString("$1 = '%1'").arg(team)));
        QVERIFY(m_site->gate.connect().pending().at(0).id != m_approved);
        QVERIFY(m_client->isWaiting());
        m_console->click("reject");
        m_console->type("reason", "One was enough");
        m_console->sign();
        QVERIFY(m_client->result().startsWith("42501"));
    }
    QCOMPARE(m_site->timesLogged(deleteTeam), 1);
    QCOMPARE(m_site->database.value("select count(*) from teams"), "7");
}

void EndToEndTest::sshKeygenVerifiesAnExportedReceipt()
{
    const std::filesystem::path folder = m_site->gate.folder() / "receipt";
    QCOMPARE(m_site->gate.countersign({"receipt", m_approved, "--out", folder}).status, 0);
    const std::string decision = os::readFile(folder / "decision.json");
    os::Command verify{.program = "ssh-keygen",
                       .arguments = {"-Y", "verify", "-f", m_site->gate.approversFile(), "-I", "dana", "-n",
                                     "countersign", "-s", folder / "decision.json.sig"},
                       .input = decision};
    QCOMPARE(os::run(verify).status, 0);
    QCOMPARE(model::decodeDecision(decision).requestSha256, signing::sha256Hex(os::readFile(folder / "request.json")));
    verify.input = decision + ' ';
    QVERIFY(os::run(verify).status != 0);
}

void EndToEndTest::theHistoryOutlivesARestart()
{
    m_client.reset();
    m_site->gate.stop();
    EVENTUALLY_EQUAL(m_console->text("noticeTitle"), "The gate is not connected");
    m_site->gate.start();
    m_console->open(test::Console::History);
    test::chooseFilter(*m_console, "kindFilter", "Request");
    EVENTUALLY_EQUAL(test::listedEntries(*m_console).size(), 4);
    m_console->select(2, "entries");
    EVENTUALLY_EQUAL(m_console->text("outcomeState"), "Succeeded");
    VERIFY_CONTAINS(m_console->text("decisions"), "Approved by dana");
    VERIFY_CONTAINS(m_console->text("outcome"), "public.teams: 1 deleted");
    test::photograph(m_console->window(), "real-history");
    QCOMPARE(m_site->gate.countersign({"audit", "verify"}).status, 0);
}

void EndToEndTest::requestsQueueUpAndCanBeWithdrawn()
{
    m_console.emplace(m_site->gate.socket());
    m_client.emplace(m_site->gate.url(), deleteTeam);
    m_client->execute("6");
    EVENTUALLY(m_console->text("sql").contains("$1 = '6'"));
    os::Process update(m_site->psql("update notes set is_public = true"));
    EVENTUALLY(m_console->requests().value(1).startsWith("Update"));
    const os::Process drop(m_site->psql("drop table private.invoices"));
    EVENTUALLY(m_console->requests().value(2).startsWith("Drop"));
    EVENTUALLY(m_console->widget("approve").isEnabled());
    VERIFY_CONTAINS(m_console->text("sql"), deleteTeam);
    test::photograph(m_console->window(), "console");

    m_console->select(1);
    EVENTUALLY(m_console->text("sql").startsWith("update notes"));
    m_console->openTab("Sample");
    VERIFY_CONTAINS(m_console->text("sampleCaption"), "changes is_public");
    test::photograph(m_console->window(), "real-update");
    update.signal(SIGINT);
    EVENTUALLY_EQUAL(m_console->requests().size(), 2);
    VERIFY_CONTAINS(m_console->text("lastOutcome"), "Withdrawn");
}

void EndToEndTest::theQueueCatchesUpAfterAKill()
{
    const model::RequestId undecided = m_site->gate.connect().pending().back().id;
    QVERIFY(m_client->isWaiting());
    m_site->gate.restart(SIGKILL);
    m_client.emplace(m_site->gate.url(), deleteTeam);
    m_client->execute("5");
    EVENTUALLY(m_console->text("sql").contains("$1 = '5'"));
    QCOMPARE(m_console->requests().size(), 1);
    QCOMPARE(m_site->gate.record(undecided).summary.state, model::RequestState::Withdrawn);

    m_console->open(test::Console::History);
    test::chooseFilter(*m_console, "kindFilter", "Request");
    EVENTUALLY_EQUAL(test::listedEntries(*m_console).size(), 8);
    m_console->select(3, "entries");
    EVENTUALLY_EQUAL(m_console->text("outcomeState"), "Withdrawn");
    VERIFY_CONTAINS(m_console->text("outcome"), "The gate stopped before it was decided");
}

void EndToEndTest::withNoConsoleTheClientTimesOut()
{
    m_console.reset();
    m_site->gate.configure({.holdTimeout = "2s"});
    m_site->gate.reload();
    const os::Completion held = os::run(m_site->psql("TRUNCATE notes"), std::chrono::minutes(1));
    QCOMPARE(held.status, 1);
    VERIFY_CONTAINS(held.errors.c_str(), "NOTICE");
    VERIFY_CONTAINS(held.errors.c_str(), "57014");
    VERIFY_CONTAINS(held.errors.c_str(), "HINT");
    QCOMPARE(m_site->timesLogged("TRUNCATE notes"), 0);
    QCOMPARE(m_site->database.value("select exists (select from notes)"), "t");
}

void EndToEndTest::cleanupTestCase()
{
    m_client.reset();
    m_console.reset();
    m_site.reset();
}

COUNTERSIGN_TEST(EndToEndTest)
#include "EndToEndTest.moc"

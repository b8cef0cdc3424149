#include "model/Encoding.h"
#include "os/Files.h"
#include "signing/Digest.h"
#include "support/Gate.h"
#include "support/Keyring.h"
#include "support/Postgres.h"
#include "support/Registry.h"
#include "tools/VerifyEnds.h"

#include <QJsonArray>
#include <QJsonDocument>
#include <QJsonObject>

namespace countersign::operate {

class CommandsTest : public QObject {
    Q_OBJECT

    os::Completion run(std::vector<std::string> arguments) const { return m_gate->countersign(std::move(arguments)); }

    os::Completion runSigned(std::vector<std::string> arguments) const
    {
        arguments.insert(arguments.end(), {"--ssh-key", m_gate->sshKeyFile()});
        return run(std::move(arguments));
    }

    os::Completion runWith(const test::Keyring& keyring, std::vector<std::string> arguments, std::string input) const
    {
        os::Command command = m_gate->command(std::move(arguments));
        command.environment.merge(keyring.environment());
        command.input = std::move(input);
        return os::run(command);
    }

    QJsonArray list(std::vector<std::string> arguments) const
    {
        return QJsonDocument::fromJson(QByteArray::fromStdString(run(std::move(arguments)).output)).array();
    }

    test::HeldRequest holdDelete()
    {
        m_psql.emplace(os::Command{.program = test::postgresProgram("psql"),
                                   .arguments = {"-X", m_gate->url(), "-c", "delete from items where id <= 3"}});
        return m_gate->nextPending();
    }

    QString itemsOnceClientEnds()
    {
        m_psql->wait();
        return QString::fromStdString(m_database->value("select count(*) from items"));
    }

    std::optional<test::Database> m_database;
    std::optional<test::Gate> m_gate;
    std::optional<os::Process> m_psql;

private slots:
    void init()
    {
        m_database.emplace(test::Database::Content::Empty);
        m_database->execute("create table items (id int primary key); insert into items select generate_series(1, 10)");
        m_gate.emplace(m_database->url());
    }

    void cleanup()
    {
        m_psql.reset();
        m_gate.reset();
        m_database.reset();
    }

    void listsAndShowsAHeldRequest()
    {
        VERIFY_ENDS(run({"pending", "--json"}), 0, "[]");
        const test::HeldRequest held = holdDelete();
        const QJsonObject listed = list({"pending", "--json"}).at(0).toObject();
        QCOMPARE(listed["id"].toString().toStdString(), held.id);
        QCOMPARE(listed["state"].toString(), "pending");
        QCOMPARE(listed["class"].toString(), "destructive");
        VERIFY_ENDS(run({"pending"}), 0, "delete from items");
        VERIFY_ENDS(run({"show", held.id}), 0, "Deletes 3 rows of public.items");
        QCOMPARE(run({"show", held.id, "--json"}).output, held.document);
        VERIFY_ENDS(run({"show", "absent"}), 1, "no request absent");
    }

    void approvalNeedsTheTargetsNameAndWorksOnce()
    {
        const std::string id = holdDelete().id;
        VERIFY_ENDS(runSigned({"approve", id}), 1, "--confirm");
        VERIFY_ENDS(runSigned({"approve", id, "--confirm", "staging"}), 1, "--confirm");
        VERIFY_ENDS(runSigned({"approve", id, "--confirm", "app"}), 0, "more than 3 rows");
        QCOMPARE(itemsOnceClientEnds(), "7");
        m_gate->awaitState(id, model::RequestState::Succeeded);
        VERIFY_ENDS(runSigned({"approve", id, "--confirm", "app"}), 1, "refused");
        VERIFY_ENDS(run({"show", id}), 0, "Approved by alice");
    }

    void aLowerCapRollsBack()
    {
        VERIFY_ENDS(runSigned({"approve", holdDelete().id, "--confirm", "app", "--max-rows", "2"}), 0, "2 rows");
        QCOMPARE(itemsOnceClientEnds(), "10");
    }

    void rejectionTellsTheAgentWhyAndJoinsTheHistory()
    {
        std::string newest;
        for (const char* reason : {"Not today", "Nor tomorrow"}) {
            newest = holdDelete().id;
            VERIFY_ENDS(runSigned({"reject", newest, "--reason", reason}), 0, "Rejected");
            QCOMPARE(itemsOnceClientEnds(), "10");
            QVERIFY(m_psql->errors().find(reason) != std::string::npos);
        }
        QCOMPARE(list({"history", "--json"}).size(), 2);
        const QJsonArray limited = list({"history", "--json", "--limit", "1"});
        QCOMPARE(limited.size(), 1);
        QCOMPARE(limited.at(0)["id"].toString().toStdString(), newest);
    }

    void sshKeygenAcceptsAnExportedReceipt()
    {
        const test::HeldRequest held = holdDelete();
        const auto folder = m_gate->folder() / "proof";
        VERIFY_ENDS(run({"receipt", held.id, "--out", folder}), 1, "no receipt");
        m_gate->approve(held);
        VERIFY_ENDS(run({"receipt", held.id, "--out", folder}), 0, "ssh-keygen -Y verify");

        const std::string decision = os::readFile(folder / "decision.json");
        QCOMPARE(model::decodeDecision(decision).requestSha256,
                 signing::sha256Hex(os::readFile(folder / "request.json")));
        VERIFY_ENDS(os::run({.program = "ssh-keygen",
                             .arguments = {"-Y", "verify", "-n", "countersign", "-f", m_gate->approversFile(), "-I",
                                           "alice", "-s", folder / "decision.json.sig"},
                             .input = decision}),
                    0, "Good");

        os::writeFile(folder / "request.json", "another");
        VERIFY_ENDS(run({"receipt", held.id, "--out", folder}), 1, "holds something else");
    }

    void auditFindsAnAlteredLedger()
    {
        m_gate->reject(holdDelete(), "Not today");
        m_psql->wait();
        VERIFY_ENDS(run({"audit", "verify"}), 0, "1 receipt");
        m_gate->stop();
        std::string bytes = os::readFile(m_gate->ledger());
        QVERIFY(bytes.find("Not today") != std::string::npos);
        for (std::size_t at = 0; (at = bytes.find("Not today")) != std::string::npos;) {
            bytes[at] = 'H';
        }
        os::writeFile(m_gate->ledger(), bytes);
        VERIFY_ENDS(run({"audit", "verify", "--ledger", m_gate->ledger()}), 1, "NOT intact");
    }

    void theKeychainsKeySignsOnceEnrolled()
    {
        test::Keyring keyring(test::Keyring::Service::Absent);
        VERIFY_ENDS(runWith(keyring, {"key", "create"}, "long enough\n"), 1, "No system keychain");
        keyring.start();
        VERIFY_ENDS(runWith(keyring, {"key"}, ""), 1, "no key yet");
        VERIFY_ENDS(runWith(keyring, {"key", "create"}, "short\n"), 1, "at least 8");
        VERIFY_ENDS(runWith(keyring, {"key", "create"}, "long enough\n"), 0, "approver add");
        VERIFY_ENDS(runWith(keyring, {"key", "create"}, "long enough\n"), 1, "already holds");

        const std::vector<std::string> approve{"approve", holdDelete().id, "--confirm", "app"};
        VERIFY_ENDS(runWith(keyring, approve, "long enough\n"), 1, "not enrolled");
        m_gate->enrol("bob", signing::PublicKey::parse(runWith(keyring, {"key"}, "").output));
        VERIFY_ENDS(runWith(keyring, approve, "wrong\n"), 1, "wrong passphrase");
        VERIFY_ENDS(runWith(keyring, approve, "long enough\n"), 0, "as bob");
        QCOMPARE(itemsOnceClientEnds(), "7");
    }

    void badUsageIsToldFromRefusal()
    {
        VERIFY_ENDS(run({}), 2, "pending");
        VERIFY_ENDS(run({"audit"}), 2, "verify");
        VERIFY_ENDS(run({"reject", "id"}), 2, "--reason");
        VERIFY_ENDS(run({"reject", "id", "--reason", ""}), 2, "--reason");
        VERIFY_ENDS(run({"reject", "id", "--reason", " "}), 2, "cannot be blank");
        VERIFY_ENDS(run({"approve", "id", "--max-rows", "-1"}), 2, "whole number");
        const std::string absent = m_gate->folder() / "absent.sock";
        VERIFY_ENDS(run({"--socket", absent, "pending"}), 1, absent);
        VERIFY_ENDS(run({"audit", "verify", "--socket", absent}), 1, absent);
    }
};

COUNTERSIGN_TEST(CommandsTest)

} // namespace countersign::operate

#include "CommandsTest.moc"

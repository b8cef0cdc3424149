#include "os/Files.h"
#include "support/Gate.h"
#include "support/Paths.h"
#include "support/Postgres.h"
#include "support/Registry.h"
#include "tools/VerifyEnds.h"

#include <QJsonArray>
#include <QJsonDocument>

namespace countersign::operate {

class OversightCommandsTest : public QObject {
    Q_OBJECT

    [[nodiscard]] os::Completion run(std::vector<std::string> arguments) const
    {
        return m_gate->countersign(std::move(arguments));
    }

    [[nodiscard]] QJsonDocument json(std::vector<std::string> arguments) const
    {
        return QJsonDocument::fromJson(QByteArray::fromStdString(run(std::move(arguments)).output));
    }

    std::optional<test::Database> m_database;
    std::optional<test::Gate> m_gate;

private slots:
    void init()
    {
        m_database.emplace(test::Database::Content::Empty);
        m_gate.emplace(m_database->url());
    }

    void cleanup()
    {
        m_gate.reset();
        m_database.reset();
    }

    void anUnknownStaysOpenUntilItIsDismissed()
    {
        const auto file = m_gate->folder() / "change.sql";
        os::writeFile(file, "create table notes (id int)");
        QCOMPARE(run({"check", file}).status, 3);
        VERIFY_ENDS(run({"gaps"}), 0, "No gap is open.");
        const os::Process psql({.program = test::postgresProgram("psql"),
                                .arguments = {"-X", m_gate->url(), "-c", "create table notes (id int)"}});
        const auto held = m_gate->nextPending();
        const auto digest = json({"digest", "--json"});
        QVERIFY(digest["unanswered"][0]["id"].toString().toStdString() == held.id);
        QVERIFY(digest["gaps"][0]["request"].toString().toStdString() == held.id);
        VERIFY_ENDS(run({"digest", "--since", "7d"}), 0, "Requests that nobody answered: 1");

        m_gate->reject(held);
        m_gate->restart();
        const std::string id = json({"gaps", "list", "--json"})[0]["id"].toString().toStdString();
        VERIFY_ENDS(run({"gaps", "show", id}), 0, "from request " + held.id);
        const std::string key = m_gate->sshKeyFile();
        VERIFY_ENDS(run({"gaps", "dismiss", id, "--reason", " ", "--ssh-key", key}), 2, "blank");
        VERIFY_ENDS(run({"gaps", "dismiss", id, "--reason", "A scratch table", "--ssh-key", key}), 0, "as alice");
        VERIFY_ENDS(run({"gaps", "dismiss", id, "--reason", "Again", "--ssh-key", key}), 1, "no open gap");
        m_gate->restart();
        QVERIFY(run({"gaps"}).output.find(id) == std::string::npos);
        VERIFY_ENDS(run({"audit", "verify"}), 0, "2 receipts");
    }

    void readsThePeriod()
    {
        QCOMPARE(json({"digest", "--json", "--since", "2020-02-29"})["since"].toString(), "2020-02-29T00:00:00Z");
        VERIFY_ENDS(run({"digest", "--since", "2020-02-29T10:00:00Z"}), 0, "From 2020-02-29T10:00:00Z");
        for (const char* since : {"yesterday", "2021-02-29", "9999-01-01", "7"}) {
            VERIFY_ENDS(run({"digest", "--since", since}), 2, "--since takes");
        }
    }
};

COUNTERSIGN_TEST(OversightCommandsTest)

} // namespace countersign::operate

#include "OversightCommandsTest.moc"

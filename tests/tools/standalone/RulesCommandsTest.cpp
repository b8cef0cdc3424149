#include "model/Encoding.h"
#include "os/Files.h"
#include "support/Gate.h"
#include "support/Postgres.h"
#include "support/Registry.h"
#include "tools/VerifyEnds.h"

#include <QJsonDocument>

namespace countersign::standalone {

class RulesCommandsTest : public QObject {
    Q_OBJECT

    static os::Completion countersign(std::vector<std::string> arguments, const std::string& databaseUrl = {})
    {
        os::Command command{.program = test::builtProgram("countersign"), .arguments = std::move(arguments)};
        command.environment = {
            {"COUNTERSIGN_DATABASE_URL", databaseUrl}, {"COUNTERSIGN_URL", ""}, {"COUNTERSIGN_SOCKET", ""}};
        return os::run(command);
    }

    static std::string corpusRules() { return test::sourcePath("tests/corpus/access.toml"); }

    static std::string confirmed(const std::string& draft)
    {
        return QString::fromStdString(draft).remove("\nunconfirmed = true").toStdString();
    }

    std::string saved(const std::string& name, const std::string& text) const
    {
        os::writeFile(m_folder.path() / name, text);
        return m_folder.path() / name;
    }

    os::TemporaryDirectory m_folder{"countersign-rules"};
    std::optional<test::Database> m_database;

private slots:
    void initTestCase() { m_database.emplace(test::Database::Content::Fixture); }
    void cleanupTestCase() { m_database.reset(); }

    void checksAChangeWithNoGateAndRunsNothing()
    {
        const std::string url = m_database->url();
        const std::string leak =
            saved("leak.sql", "\xEF\xBB\xBF-- share\r\ncreate policy wide on notes\r\n using (true);\r\n");
        const os::Completion checked =
            countersign({"check", leak, "--database", url, "--rules", corpusRules(), "--json"});
        QCOMPARE(checked.status, 1);
        const model::Request request = model::decodeRequest(checked.output);
        QCOMPARE(request.statements.at(0).sql.c_str(), "-- share\ncreate policy wide on notes\n using (true)");
        QCOMPARE(request.evidence.access.findings.at(0).kind, model::FindingKind::Leak);
        QVERIFY(m_database->log().find("create policy wide") == std::string::npos);

        const std::string harmless =
            saved("index.sql", "delete from notes where id <= 3; create index on notes (body)");
        VERIFY_ENDS(countersign({"check", harmless, "--rules", corpusRules()}, url), 0, "3 rows of public.notes");
        QVERIFY(m_database->value("select count(*) from notes") == "2000");
    }

    void aMistakeInTheRulesIsUnknown()
    {
        const std::string rules = saved("typo.toml", "[personas.a]\nrol = 'anon'\n");
        VERIFY_ENDS(countersign({"rules", "check", "--rules", rules}, m_database->url()), 3,
                    "typo.toml, line 2: unknown key `rol`");
    }

    void aConfirmedDraftHolds_data()
    {
        QTest::addColumn<QString>("schema");
        QTest::newRow("supabase") << "tests/corpus/fixture.sql";
        QTest::newRow("freight") << "tests/corpus/freight/schema.sql";
        QTest::newRow("shapes") << "tests/analysis/access/rules/shapes.sql";
    }

    void aConfirmedDraftHolds()
    {
        QFETCH(const QString, schema);
        const test::Database database(test::Database::Content::Empty);
        database.execute(os::readFile(test::sourcePath(schema.toStdString())));
        const std::string draft = countersign({"rules", "draft", "--database", database.url()}).output;
        VERIFY_ENDS(countersign({"rules", "check", "--rules", saved("drafted.toml", confirmed(draft))}, database.url()),
                    0, "hold");
    }

    void draftsAndChecksThroughAGate()
    {
        const test::Database database(test::Database::Content::Fixture);
        const std::string rules = saved("access.toml", "");
        const test::Gate gate(database.url(), {.hasTwin = true, .targetToml = "access_rules = '" + rules + "'\n"});
        const std::string draft = gate.countersign({"rules", "draft"}).output;
        saved("access.toml", draft);
        VERIFY_ENDS(gate.countersign({"rules", "check"}), 3, "public.notes");

        saved("access.toml", confirmed(draft));
        database.execute("alter table notes disable row level security");
        const os::Completion checked = gate.countersign({"rules", "check", "--target", "app", "--json"});
        VERIFY_ENDS(checked, 1, "rls_disabled");
        QCOMPARE(QJsonDocument::fromJson(checked.output.c_str())["verdict"].toString(), "violated");
        VERIFY_ENDS(gate.countersign({"rules", "draft", "--target", "other"}), 2, "no target other; the gate has app");
    }

    void saysWhatIsWrongWithTheCall()
    {
        const std::string url = m_database->url();
        const std::string broken = saved("broken.sql", "select 'é';\r\n\r\ndelete form notes");
        VERIFY_ENDS(countersign({"check", broken}, url), 1, "line 3: syntax error");
        VERIFY_ENDS(countersign({"check", broken, "--rules", corpusRules()}), 2, "--database");
        VERIFY_ENDS(countersign({"check", broken, "--database", url, "--url", url}), 2, "excludes");
        VERIFY_ENDS(countersign({"rules", "check", "--rules", m_folder.path() / "absent.toml"}, url), 2, "absent.toml");
        VERIFY_ENDS(countersign({"rules", "draft", "--database", ""}), 2, "--database");
    }
};

COUNTERSIGN_TEST(RulesCommandsTest)

} // namespace countersign::standalone

#include "RulesCommandsTest.moc"

#include "access/Check.h"
#include "os/Files.h"
#include "sql/Parser.h"
#include "support/Postgres.h"
#include "support/Registry.h"

namespace countersign::test {

/// Breaks tests/corpus/freight in ways derived from its own policies. No answer is listed: the schema allows exactly
/// what its rules grant, so a change that alters what anyone can do on the rows of mutation/rows.sql violates them.
///
/// COUNTERSIGN_MUTANTS says how many changes of each kind to try, and COUNTERSIGN_SEED which ones.
class MutationTest : public QObject {
    Q_OBJECT

    std::optional<Database> m_database;
    std::optional<postgres::Connection> m_oracle;
    std::optional<twin::Twin> m_twin;
    access::RulesFile m_rules;
    postgres::Value m_soundBehaviour;

    static QString faultsOf(const model::Access& result)
    {
        std::string text = result.summary;
        for (const model::Finding& finding : result.findings) {
            if (finding.kind != model::FindingKind::Advice) {
                text += "\n    " + finding.message;
            }
        }
        return QString::fromStdString(text);
    }

    static std::optional<std::string> applyTo(twin::Clone& clone, const std::string& change)
    {
        const auto script = std::get<sql::Script>(sql::parse(change));
        for (const sql::Statement& statement : script.statements()) {
            if (const twin::Outcome outcome = clone.apply(statement.text()); !outcome.isApplied()) {
                return outcome.message;
            }
        }
        return std::nullopt;
    }

    void addKindsOf(const std::string& table)
    {
        QTest::addColumn<QString>("kind");
        for (const postgres::Row& row : m_oracle->query("select distinct kind from " + table + " order by 1").rows) {
            QTest::newRow(row[0].value().c_str()) << QString::fromStdString(row[0].value());
        }
    }

    /// The seed's first changes of the current kind that the server accepts, and that alter behaviour or leave it.
    std::vector<std::string> draw(const std::string& table, bool altersBehaviour)
    {
        QFETCH(const QString, kind);
        const std::size_t wanted = qEnvironmentVariable("COUNTERSIGN_MUTANTS", "1").toUInt();
        const auto candidates =
            m_oracle->query("select change from " + table + " where kind = $1 order by md5($2 || change)",
                            {kind.toStdString(), qEnvironmentVariable("COUNTERSIGN_SEED", "1").toStdString()});
        std::vector<std::string> drawn;
        for (const postgres::Row& row : candidates.rows) {
            if (drawn.size() == wanted) {
                break;
            }
            const auto behaviour = m_oracle->query("select pg_temp.behaviour_after($1)", row).rows.at(0).at(0);
            if (behaviour && (behaviour != m_soundBehaviour) == altersBehaviour) {
                drawn.push_back(row[0].value());
            }
        }
        return drawn;
    }

    void expectOfEach(const std::vector<std::string>& changes, model::Verdict verdict)
    {
        QVERIFY2(!changes.empty(), "The schema gives no such change");
        int misjudged = 0;
        for (const std::string& sql : changes) {
            access::Change change;
            change.apply = [&sql](twin::Clone& clone) { return applyTo(clone, sql); };
            const model::Access result = access::checkChange(change, m_rules, *m_twin);
            if (result.verdict != verdict) {
                qWarning("%s\n  %s", sql.c_str(), qPrintable(faultsOf(result)));
                ++misjudged;
            }
        }
        qInfo("%zu tried", changes.size());
        QCOMPARE(misjudged, 0);
    }

private slots:
    void initTestCase()
    {
        m_rules = access::readRulesFile(sourcePath("tests/corpus/freight/access.toml"));
        QVERIFY2(!m_rules.mistake, m_rules.describe(m_rules.mistake.value_or(access::Mistake{})).c_str());
        m_database.emplace(Database::Content::Empty);
        m_database->execute(os::readFile(sourcePath("tests/corpus/freight/schema.sql")));

        m_oracle.emplace(m_database->superuserUrl());
        m_oracle->executeScript("set jit = off; set log_statement = none");
        for (const char* file : {"rows.sql", "behaviour.sql", "mutants.sql"}) {
            m_oracle->executeScript(os::readFile(sourcePath("tests/analysis/access/mutation") / file));
        }
        m_soundBehaviour = m_oracle->query("select pg_temp.behaviour()").rows.at(0).at(0);
        m_twin.emplace(twin::Options{.targetUrl = m_database->url()});
    }

    void cleanupTestCase()
    {
        m_twin.reset();
        m_oracle.reset();
        m_database.reset();
        postgres::Connection(server().superuserUrl()).query(R"(drop role if exists dispatch, cab, "Portal", kiosk)");
    }

    void theSchemaKeepsItsRules()
    {
        const model::Access result = access::checkTarget(m_rules, *m_twin);
        QVERIFY2(result.verdict == model::Verdict::Holds, qPrintable(faultsOf(result)));
    }

    void catchesEachBreak_data() { addKindsOf("mutants"); }
    void catchesEachBreak() { expectOfEach(draw("mutants", true), model::Verdict::Violated); }

    void passesEachRewrite_data() { addKindsOf("rewrites"); }
    void passesEachRewrite() { expectOfEach(draw("rewrites", false), model::Verdict::Holds); }
};

COUNTERSIGN_TEST(MutationTest)

} // namespace countersign::test

#include "MutationTest.moc"

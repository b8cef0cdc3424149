#include "access/Check.h"
#include "sql/Parser.h"
#include "support/Postgres.h"
#include "support/Registry.h"

#include <QRegularExpression>
#include <QTemporaryDir>
#include <fmt/format.h>
#include <toml++/toml.h>

#include <algorithm>
#include <array>
#include <fstream>

using namespace countersign;

namespace {

constexpr std::array corpusVerdicts{"holds", "violated", "unknown"};
constexpr std::array corpusKinds{"leak", "lockout", "gap", "advice"};
constexpr std::array corpusOperations{"select", "insert", "update", "delete", "execute"};

QString corpusLinesOf(const std::vector<model::Finding>& findings)
{
    std::string lines;
    for (const auto& finding : findings) {
        lines += fmt::format("{} {} {} {}: {}\n", corpusKinds.at(static_cast<std::size_t>(finding.kind)),
                             finding.relation.value_or(""), finding.persona.value_or(""),
                             finding.operation ? corpusOperations.at(static_cast<std::size_t>(*finding.operation)) : "",
                             finding.message);
    }
    return QString::fromStdString(lines);
}

access::Change corpusChangeOf(const std::string& script)
{
    return {.apply = [script](twin::Clone& clone) -> std::optional<std::string> {
        const auto parsed = sql::parse("begin;\n" + script + "\n;commit");
        for (const auto& statement : std::get<sql::Script>(parsed).statements()) {
            if (const auto outcome = clone.apply(statement.text()); !outcome.isApplied()) {
                return "The change failed: " + outcome.message + ".";
            }
        }
        return std::nullopt;
    }};
}

} // namespace

class PolicyCorpusTest : public QObject {
    Q_OBJECT

private slots:
    void initTestCase();
    void getsItsVerdict_data();
    void getsItsVerdict();
    void fixtureSatisfiesItsRules();
    void repeatsExactly();
    void witnessRunsAsPasted();
    void saysWhatItSawWithoutRules();
    void namesMistakeAndKeepsMatrix();
    void offersAgentsRuleWithoutCountingIt();
    void looksOnlyAtWhatIsAffected();
    void marksOnlyCellsThatChange();

private:
    access::RulesFile rulesWith(const std::string& addition = "");
    model::Access check(const std::string& script) { return checkChange(corpusChangeOf(script), rulesWith(), *m_twin); }

    QTemporaryDir m_folder;
    std::unique_ptr<test::Database> m_database;
    std::unique_ptr<twin::Twin> m_twin;
};

void PolicyCorpusTest::initTestCase()
{
    m_database = std::make_unique<test::Database>(test::Database::Content::Fixture);
    m_twin = std::make_unique<twin::Twin>(twin::Options{.targetUrl = m_database->url()});
}

access::RulesFile PolicyCorpusTest::rulesWith(const std::string& addition)
{
    const auto path = m_folder.filePath("access.toml").toStdString();
    std::ofstream(path) << std::ifstream(test::sourcePath("tests/corpus/access.toml")).rdbuf() << '\n' << addition;
    return access::readRulesFile(path);
}

void PolicyCorpusTest::getsItsVerdict_data()
{
    for (const auto* const name : {"setup", "script", "rules", "verdict", "also", "finding", "prior"}) {
        QTest::addColumn<QString>(name);
    }
    for (const auto* const file : {"tests/corpus/policies.toml", "tests/analysis/access/changes.toml"}) {
        const toml::table corpus = toml::parse_file(test::sourcePath(file).string());
        for (const toml::node& entry : *corpus["case"].as_array()) {
            const auto field = [&](const char* key) { return QString((*entry.as_table())[key].value_or("")); };
            const auto fault =
                QString("%1 %2 %3 %4:").arg(field("kind"), field("relation"), field("persona"), field("operation"));
            QTest::newRow(qPrintable(field("id")))
                << field("setup") << field("sql") << field("rules") << field("verdict") << field("also")
                << (field("kind").isEmpty() ? field("says") : fault) << field("prior");
        }
    }
}

void PolicyCorpusTest::getsItsVerdict()
{
    QFETCH(QString, setup);
    QFETCH(QString, script);
    QFETCH(QString, rules);
    QFETCH(QString, verdict);
    QFETCH(QString, also);
    QFETCH(QString, finding);
    QFETCH(QString, prior);
    std::optional<test::Database> database;
    std::optional<twin::Twin> ownTwin;
    if (!setup.isEmpty()) {
        database.emplace(test::Database::Content::Fixture).execute(setup.toStdString());
        ownTwin.emplace(twin::Options{.targetUrl = database->url()});
    }

    const auto found =
        checkChange(corpusChangeOf(script.toStdString()), rulesWith(rules.toStdString()), ownTwin ? *ownTwin : *m_twin);

    const QString actual = corpusVerdicts.at(static_cast<std::size_t>(found.verdict));
    const auto lines = corpusLinesOf(found.findings);
    const auto priorLines = corpusLinesOf(found.priorFindings);
    const auto report = actual + '\n' + lines + "prior:\n" + priorLines;
    QVERIFY2(!lines.contains("broke off") && !lines.contains("The change failed"), qPrintable(report));
    QVERIFY2(actual == also || (actual == verdict && lines.contains(finding)), qPrintable(report));
    QVERIFY2(prior.isEmpty() ? priorLines.isEmpty() : priorLines.contains(prior), qPrintable(report));
    for (const auto& each : found.findings) {
        QCOMPARE(each.witness.has_value(), each.kind < model::FindingKind::Gap);
    }
}

void PolicyCorpusTest::fixtureSatisfiesItsRules()
{
    const auto found = checkTarget(rulesWith(), *m_twin);
    QVERIFY2(found.verdict == model::Verdict::Holds, qPrintable(corpusLinesOf(found.findings)));
    QVERIFY(!found.matrix.empty());
    QVERIFY(std::ranges::none_of(found.matrix, &model::MatrixCell::hasChanged));
}

void PolicyCorpusTest::repeatsExactly()
{
    const auto* const script = "alter table public.notes disable row level security";
    QVERIFY(check(script) == check(script));
}

void PolicyCorpusTest::witnessRunsAsPasted()
{
    const std::string script = "alter policy notes_remove on public.notes using (true)";
    const auto found = check(script);
    QCOMPARE(found.verdict, model::Verdict::Violated);
    const auto witness = QString::fromStdString(found.findings.front().witness.value_or(""));
    for (const auto* const part : {"-- Who: member", "-- Row", "member.delete = owner_id = :me", "SET LOCAL ROLE"}) {
        QVERIFY2(witness.contains(part), qPrintable(witness));
    }

    const test::Database database(test::Database::Content::Fixture);
    database.execute(script);
    const auto id = QRegularExpression("WHERE id = '(-?\\d+)'").match(witness).captured(1).toStdString();
    database.execute("insert into public.notes (id, owner_id, body) select " + id +
                     ", owner_id, '' from public.notes limit 1 on conflict do nothing");
    database.execute(QString(witness).replace("ROLLBACK", "COMMIT").toStdString());
    QCOMPARE(database.value("select count(*) from public.notes where id = " + id), "0");
}

void PolicyCorpusTest::saysWhatItSawWithoutRules()
{
    const std::string table =
        "create table public.todos (id int primary key, user_id uuid not null references auth.users);";
    const auto open = checkChange(corpusChangeOf(table), {}, *m_twin);
    QCOMPARE(open.verdict, model::Verdict::Unknown);
    QCOMPARE(open.summary.substr(0, 31), "this target has no access rules");
    QCOMPARE(open.observations, std::vector<std::string>{"Anyone can read and delete every row of public.todos"});
    QCOMPARE(open.matrix.at(0).before.reach, model::Reach::Absent);
    QCOMPARE(open.matrix.at(0).after.reach, model::Reach::All);

    const auto guarded = check(table + "alter table public.todos enable row level security;"
                                       "create policy own on public.todos using (user_id = auth.uid())");
    QCOMPARE(guarded.observations, std::vector<std::string>{"Each member reaches only their own rows of public.todos"});
    QCOMPARE(guarded.offers.size(), 1U);
}

void PolicyCorpusTest::namesMistakeAndKeepsMatrix()
{
    const auto found =
        checkChange(corpusChangeOf("alter table public.notes add column tag text"), rulesWith("[tables"), *m_twin);
    QCOMPARE(found.verdict, model::Verdict::Unknown);
    QVERIFY2(found.summary.find("access.toml, line 45") != std::string::npos, found.summary.c_str());
    QVERIFY(!found.matrix.empty());
}

void PolicyCorpusTest::offersAgentsRuleWithoutCountingIt()
{
    auto change = corpusChangeOf("create table public.links (url text primary key)");
    change.proposedRules = "[tables.\"public.links\"]\nvisitor.select = true\n";
    const auto found = checkChange(change, rulesWith(), *m_twin);
    QCOMPARE(found.verdict, model::Verdict::Unknown);
    QCOMPARE(std::ranges::count(found.offers, model::RuleSource::Agent, &model::RuleOffer::source), 1);

    change.proposedRules += "[tables.\"private.events\"]\nvisitor.select = true\n";
    const auto smuggled = checkChange(change, rulesWith(), *m_twin);
    QCOMPARE(std::ranges::count(smuggled.offers, model::RuleSource::Agent, &model::RuleOffer::source), 0);
}

void PolicyCorpusTest::looksOnlyAtWhatIsAffected()
{
    std::set<std::string> relations;
    for (const auto& cell : check("alter policy documents_read on public.documents using (false)").matrix) {
        relations.insert(cell.relation);
    }
    QCOMPARE(relations, (std::set<std::string>{"public.comments", "public.documents"}));
}

void PolicyCorpusTest::marksOnlyCellsThatChange()
{
    for (const std::string condition : {"true", "updated_at < now() and body <> ''"}) {
        std::set<model::Operation> changed;
        for (const auto& cell : check("alter policy notes_read on public.notes using (" + condition + ")").matrix) {
            if (cell.hasChanged) {
                changed.insert(cell.operation);
            }
        }
        QVERIFY2(changed.contains(model::Operation::Select), condition.c_str());
        QVERIFY2(!changed.contains(model::Operation::Insert), condition.c_str());
    }
}

COUNTERSIGN_TEST(PolicyCorpusTest)
#include "PolicyCorpusTest.moc"

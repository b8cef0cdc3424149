#include "access/draft/Draft.h"
#include "access/rules/Placeholders.h"
#include "access/rules/RulesFile.h"
#include "os/Files.h"
#include "sql/Quoting.h"
#include "support/Postgres.h"
#include "support/Registry.h"

#include <fmt/core.h>

namespace countersign::access {

class DraftTest : public QObject {
    Q_OBJECT

    using Operation = model::Operation;

    static Rules parsed(const std::string& text)
    {
        auto result = parseRules(text);
        if (const auto* mistake = std::get_if<Mistake>(&result)) {
            throw std::runtime_error(fmt::format("line {}: {}\n{}", mistake->line, mistake->cause, text));
        }
        return std::get<Rules>(std::move(result));
    }

    static Rules confirmedDraft(postgres::Backend& backend)
    {
        return parsed(QString::fromStdString(draftRules(backend)).remove("\nunconfirmed = true").toStdString());
    }

    static std::vector<Person> peopleOf(const Persona& persona, postgres::Backend& backend)
    {
        if (!persona.identity) {
            return {Person()};
        }
        const std::string table = persona.identity->table.sql();
        const auto types = backend.query("select format_type(atttypid, null) from pg_attribute where attnum > 0 and "
                                         "attrelid = $1::regclass order by attnum",
                                         {table});
        const auto rows = backend.query("select * from " + table + " order by 1 limit 4");
        std::vector<Person> people;
        for (const postgres::Row& row : rows.rows) {
            Person& person = people.emplace_back();
            for (std::size_t index = 0; index < row.size(); ++index) {
                person[rows.columns[index]] = {row[index], types.rows.at(index).at(0).value_or("")};
            }
        }
        return people;
    }

    /// The rows that each drafted select rule grants, with no session, are those that the server shows the person.
    static void verifySelects(const Rules& rules, const test::Database& database, int expectedComparisons)
    {
        auto owner = database.connect();
        auto client = database.connect();
        int comparisons = 0;
        for (const Persona& persona : rules.personas) {
            for (const Person& person : peopleOf(persona, owner)) {
                client.query("begin");
                client.query("set local role " + sql::quoteIdentifier(persona.role));
                for (const auto& [name, value] : settingsFor(persona, person)) {
                    client.query("select set_config($1, $2, true)", {name, value});
                }
                for (const auto& [table, rule] : rules.tables) {
                    if (const auto grant = rule.grants.find({persona.name, Operation::Select});
                        grant != rule.grants.end()) {
                        const std::string query = fmt::format("select ROW({}.*)::text from {}",
                                                              sql::quoteIdentifier(table.name), table.sql());
                        const std::string condition = conditionFor(grant->second.rows, persona, person);
                        QVERIFY2(owner.query(fmt::format("{} where ({}) order by 1", query, condition)).rows ==
                                     client.query(query + " order by 1").rows,
                                 (table.text() + ": " + condition).c_str());
                        ++comparisons;
                    }
                }
                client.query("rollback");
            }
        }
        QCOMPARE(comparisons, expectedComparisons);
    }

    static QString summaryOf(const Persona& persona)
    {
        std::string text = persona.role;
        text += persona.identity ? fmt::format(" {}.{}", persona.identity->table.text(), persona.identity->column) : "";
        for (const auto& [name, value] : persona.settings) {
            text += fmt::format(" {}={}", name, value);
        }
        return QString::fromStdString(text + (persona.claims.empty() ? "" : " " + persona.claims));
    }

    static QStringList personasOf(const Rules& rules)
    {
        QStringList summaries;
        for (const Persona& persona : rules.personas) {
            summaries << summaryOf(persona);
        }
        return summaries;
    }

private slots:
    void nothingCountsUntilItIsConfirmed()
    {
        const test::Database database(test::Database::Content::Fixture);
        auto backend = database.connect();
        const Rules rules = parsed(draftRules(backend));
        QVERIFY(rules.tables.empty() && rules.functions.empty());
        QVERIFY(rules.unconfirmed.contains({"public", "notes"}) && rules.unconfirmed.contains({"private", "role_in"}));
    }

    void restatesSupabasePolicies()
    {
        const test::Database database(test::Database::Content::Fixture);
        database.execute("create table letters (id int, email text); alter table letters enable row level security;"
                         "insert into letters values (1, 'user1@example.com'), (2, 'other@example.com');"
                         "create policy mine on letters using (email = (select auth.jwt()) ->> 'email' "
                         "and auth.role() = 'authenticated')");
        auto backend = database.connect();
        const Rules rules = confirmedDraft(backend);
        QCOMPARE(
            personasOf(rules),
            QStringList({R"(anon {"role":"anon"})",
                         R"(authenticated auth.users.id {"email":":me.email","role":"authenticated","sub":":me"})"}));
        const auto& notes = rules.tables.at({"public", "notes"}).grants;
        QCOMPARE(notes.at({"member", Operation::Select}).rows.c_str(), "is_public OR owner_id = :me");
        QVERIFY(!notes.contains({"visitor", Operation::Insert}));
        const Grant& renaming = rules.tables.at({"public", "profiles"}).grants.at({"member", Operation::Update});
        QVERIFY(renaming.rows == "id = :me" && renaming.columns == std::vector<std::string>{"display_name"});
        QVERIFY(rules.tables.at({"private", "invoices"}).grants.empty());
        verifySelects(rules, database, 29);
    }

    void restatesEveryShapeOfPolicy()
    {
        const test::Database database(test::Database::Content::Empty);
        database.execute(os::readFile(test::sourcePath("tests/analysis/access/rules/shapes.sql")));
        auto backend = database.connect();
        const Rules rules = confirmedDraft(backend);
        QCOMPARE(personasOf(rules), QStringList("drafted_app public.people.id app.org=:me.org app.person=:me"));
        const Grant& update = rules.tables.at({"public", "tasks"}).grants.at({"drafted_app", Operation::Update});
        QCOMPARE(update.rows.c_str(), "owner = :me");
        QVERIFY(update.becomes == "true");
        QVERIFY(rules.tables.at({"public", "closed"}).grants.empty());
        verifySelects(rules, database, 40);
    }

    void findsThePeopleBehindSettings()
    {
        const test::Database database(test::Database::Content::Empty);
        database.execute(os::readFile(test::sourcePath("tests/corpus/freight/schema.sql")));
        auto backend = database.connect();
        QCOMPARE(personasOf(confirmedDraft(backend)),
                 QStringList({"Portal freight.shippers.account app.account=:me",
                              "cab freight.drivers.badge app.badge=:me app.carrier=:me.carrier",
                              "dispatch freight.dispatchers.login app.carrier=:me.carrier app.login=:me", "kiosk"}));
    }

    void offersOneRuleThatCanBeSaved()
    {
        const test::Database database(test::Database::Content::Fixture);
        auto backend = database.connect();
        backend.executeScript("begin; set local search_path = public, auth; create table todos (owner uuid); "
                              "alter table todos enable row level security; "
                              "create policy own on todos to authenticated using (owner = uid())");
        const std::string stated = os::readFile(test::sourcePath("tests/corpus/access.toml"));
        const std::string rule = draftRule(backend, {"public", "todos"}, parsed(stated).personas);
        QCOMPARE(rule.c_str(), "[tables.\"public.todos\"]\n"
                               "member.select = \"owner = :me\"\nmember.insert = \"owner = :me\"\n"
                               "member.update = \"owner = :me\"\nmember.delete = \"owner = :me\"\n");
        QVERIFY(std::get<std::string>(withRulesAdded(stated, rule)) == stated + "\n" + rule);
        QCOMPARE(parsed(draftRule(backend, {"public", "todos"}, detectPersonas(backend))).personas.size(), 2U);
        QVERIFY(backend.query("show search_path").rows.at(0).at(0) == "public, auth");
    }
};

COUNTERSIGN_TEST(DraftTest)

} // namespace countersign::access

#include "DraftTest.moc"

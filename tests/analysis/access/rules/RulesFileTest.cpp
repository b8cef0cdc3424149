#include "access/rules/RulesFile.h"
#include "access/rules/Placeholders.h"
#include "os/Files.h"
#include "os/TemporaryDirectory.h"
#include "support/Paths.h"
#include "support/Registry.h"

namespace countersign::access {

class RulesFileTest : public QObject {
    Q_OBJECT

    /// Five lines.
    static std::string personas()
    {
        return "[personas.guest]\nrole = 'anon'\n[personas.user]\nrole = 'app'\nidentity = 'app.users.id'\n";
    }

    static std::string fromWindows(const std::string& text)
    {
        return "\xEF\xBB\xBF" + QByteArray::fromStdString(text).replace("\n", "\r\n").toStdString();
    }

    template <typename Value>
    static QString mistakeIn(const std::variant<Value, Mistake>& result)
    {
        const auto* mistake = std::get_if<Mistake>(&result);
        return mistake == nullptr ? "" : QString::fromStdString(std::to_string(mistake->line) + ": " + mistake->cause);
    }

    static QString added(const std::string& text, const std::string& addition)
    {
        const auto result = withRulesAdded(text, addition);
        const auto* joined = std::get_if<std::string>(&result);
        return joined != nullptr ? QString::fromStdString(*joined) : mistakeIn(result);
    }

private slots:
    void readsEveryForm()
    {
        const std::string text = os::readFile(test::sourcePath("tests/analysis/access/rules/forms.toml"));
        for (const std::string& saved : {text, fromWindows(text)}) {
            const auto parsed = parseRules(saved);
            QCOMPARE(mistakeIn(parsed), "");
            const auto& rules = std::get<Rules>(parsed);
            const Persona& user = rules.personas.at(1);
            QVERIFY(user.identity == Identity({"app", "users"}, "id"));
            QVERIFY(user.claims == R"({"level":2,"sub":":me"})");
            QVERIFY(user.settings.at("app.tenant") == ":me.tenant" && user.settings.at("app.strict") == "true");
            const auto& grants = rules.tables.at({"app", "Items"}).grants;
            QCOMPARE(grants.size(), 3U);
            QVERIFY(grants.at({"user", model::Operation::Select}).rows == "a\n  or b");
            const Grant& update = grants.at({"user", model::Operation::Update});
            QVERIFY(update.becomes == "true" && update.columns == std::vector<std::string>{"name"});
            QCOMPARE(update.line, 13U);
            QVERIFY(rules.tables.at({"app", "a.b"}).grants.empty());
            QVERIFY(!rules.tables.contains({"app", "drafted"}) && rules.unconfirmed.contains({"app", "drafted"}));
            QVERIFY(rules.functions.at({"app", "f"}).callableBy == std::set<std::string>{"user"});
        }
    }

    void namesTheLineAndCause_data()
    {
        QTest::addColumn<QString>("text");
        QTest::addColumn<QString>("start");
        const auto row = [](const QString& text, const char* start) {
            QTest::newRow(qPrintable(text.simplified())) << text << start;
        };
        const QString table = "[tables.'a.b']\n";
        row("[table.'a.b']", "6: unknown key `table`");
        row("rol = 'x'", "6: unknown key `rol`");
        row("claims = 'x'", "6: `claims` must be a table");
        row("settings = { role = 'x' }", "6: `role` cannot be among the settings");
        row("claims = { a = 1 }\nsettings = { 'request.jwt.claims' = '' }", "7: `claims` and `settings` both");
        row("[personas.x]", "6: the persona `x` has no `role`");
        row("[personas.x]\nrole = 5", "7: `role` must be");
        row("[personas.x]\nrole = 'r'\nidentity = 'users.id'", "8: `identity` must be");
        row("[personas.x]\nrole = 'r'\nclaims = { a = [':me'] }", "8: `claims` uses :me");
        row("[tables.items]", "6: `items` has no schema");
        row("[tables.'a.b.c']", "6: `a.b.c` is not of the form");
        row("[[tables.'a.b']]", "6: `a.b` must be a section");
        row(table + "[tables.'a.\"b\"']", "7: a.b is stated twice");
        row(table + "usr.select = true", "7: unknown persona `usr`; the file states guest, user");
        row(table + "user = true", "7: `user` must be followed by an operation");
        row(table + "user.select = true\nuser.read = true", "8: unknown operation `read`");
        row(table + "user.select = 1", "7: `select` must be true, false or");
        row(table + "user.select = 'a", "7: ");
        row(table + "user.select = {}", "7: `select` is empty");
        row(table + "user.select = { row = 'a' }", "7: unknown key `row`");
        row(table + "user.insert = { becomes = 'a' }", "7: `becomes` applies only to update");
        row(table + "user.delete = { columns = ['a'] }", "7: `columns` does not apply");
        row(table + "user.select = { columns = [] }", "7: `columns` is empty");
        row(table + "user.select.columns = [\n1]", "8: `columns` must be a list");
        row(table + "guest.select = 'a = :me.b'", "7: `select` uses :me, but the persona `guest`");
        row(table + "unconfirmed = 'yes'", "7: `unconfirmed` must be true or false");
        row("[functions.'a.f(int)']", "6: `a.f(int)` has arguments");
        row("[functions.'a.f']\ncallable_by = ['nobody']", "7: unknown persona `nobody`");
        for (const char* condition : {"", "a =", "a) or (b", "a; select 1", "a;", "a, b", "select true", "a order by 1",
                                      "a union select", "a /* open", "a = $1", "a = :you", "a = 'open"}) {
            row(table + "user.select = \"" + condition + '"', "7: `select` is not one SQL condition");
        }
    }

    void namesTheLineAndCause()
    {
        QFETCH(const QString, text);
        QFETCH(const QString, start);
        const QString mistake = mistakeIn(parseRules(personas() + text.toStdString()));
        QVERIFY2(mistake.startsWith(start), qPrintable(mistake));
        QCOMPARE(mistakeIn(parseRules(fromWindows(personas() + text.toStdString()))), mistake);
    }

    void aFileThatCannotBeReadHasAMistake()
    {
        const os::TemporaryDirectory folder("countersign-rules");
        const RulesFile absent = readRulesFile(folder.path() / "access.toml");
        QVERIFY(absent.exists());
        QCOMPARE(absent.describe(absent.mistake.value_or(Mistake())).c_str(),
                 "access.toml: it cannot be read: No such file or directory");
        os::writeFile(folder.path() / "wide.toml", std::string("\xFF\xFE[\0", 4));
        const RulesFile wide = readRulesFile(folder.path() / "wide.toml");
        QCOMPARE(wide.describe(wide.mistake.value_or(Mistake())).c_str(),
                 "wide.toml, line 1: the file is UTF-16; save it as UTF-8");
    }

    void fillsInPlaceholders()
    {
        const Persona persona{.name = "user",
                              .identity = Identity{{"app", "users"}, "id"},
                              .claims = R"({"a":[":me"],"b":":me.meta","c":":me.boss","d":":me.staff","e":"read:me"})",
                              .settings = {{"app.key", "t_:me/:me.boss/:member"}}};
        const Person person{{"id", {"o'x", "text"}},
                            {"boss", {std::nullopt, "uuid"}},
                            {"meta", {R"({"k":1})", "jsonb"}},
                            {"staff", {"t", "boolean"}}};
        const std::string condition = R"(a=:me and b = :me."boss" and c = ':me' and d::me /* :me.x */ -- end)";
        QCOMPARE(conditionFor(condition, persona, person).c_str(),
                 "a=('o''x'::text) and b = (NULL::uuid) and c = ':me' and d::me");
        const auto settings = settingsFor(persona, person);
        QCOMPARE(settings.at("app.key").c_str(), "t_o'x//:member");
        // moc misreads an apostrophe in a raw string.
        QCOMPARE(QString::fromStdString(settings.at("request.jwt.claims")).remove('\''),
                 R"({"a":["ox"],"b":{"k":1},"c":null,"d":true,"e":"read:me"})");
        QVERIFY_THROWS_EXCEPTION(std::out_of_range, conditionFor(":me.absent", persona, person));
    }

    void addsRulesAndKeepsTheOperatorsText()
    {
        const std::string before =
            personas() + "\n# Mine\n[tables.'a.b']\nunconfirmed = true\nuser.select = '''x\nor y'''\n";
        const std::string after = "\n# Closed\n[tables.'a.c']   # for good\n";
        const std::string replacement = "[tables.\"a.b\"]\nuser.select = true\n";
        const std::string fresh = "# New\n[functions.'a.f']\ncallable_by = ['guest']\n";
        const std::string addition = "[personas.guest]\nrole = \"anon\"\n\n" + replacement + "\n" + fresh;
        const std::string expected = personas() + "\n# Mine\n" + replacement + after + "\n" + fresh;
        QCOMPARE(added(before + after, addition), QString::fromStdString(expected));
        QVERIFY(std::get<std::string>(withRulesAdded(fromWindows(before + after), addition)) == fromWindows(expected));
        QCOMPARE(added("", personas()).remove('\n'), QString::fromStdString(personas()).remove('\n'));
        QCOMPARE(added("# no line end", "[tables.'a.b']"), "# no line end\n\n[tables.'a.b']\n");
    }

    void anAdditionNeverChangesWhatIsConfirmed()
    {
        const std::string text = personas() + "[tables.'a.b']\n";
        QCOMPARE(added(text, "\n[tables.'a.\"b\"']\nguest.select = true"),
                 "2: `a.\"b\"` is already stated on line 6 of the rules");
        QCOMPARE(added(text, "[personas.guest]\nrole = 'other'"),
                 "1: `guest` is already stated on line 1 of the rules");
        QVERIFY(added(text, "guest.select = true").startsWith("1: unknown key"));
        QVERIFY(added(text, "tables.'a.c'.guest.select = true").startsWith("1: the rules cannot be joined"));
        QCOMPARE(added(text, "# nothing"), "1: there is no rule to add");
    }
};

COUNTERSIGN_TEST(RulesFileTest)

} // namespace countersign::access

#include "RulesFileTest.moc"

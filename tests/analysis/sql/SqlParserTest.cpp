#include "sql/Parser.h"
#include "sql/Quoting.h"
#include "sql/Redaction.h"
#include "sql/Scanner.h"
#include "support/Registry.h"

using namespace countersign;

class SqlParserTest : public QObject {
    Q_OBJECT

private slots:
    void splitsStatements();
    void viewsTheTree();
    void reportsSyntaxErrors();
    void refusesDeepTrees();
    void acceptsLongFlatTexts();
    void scansStringsAsTheGrammarDoes();
    void quotes();
    void redactsPasswords();
    void warnsWhereHiddenTextCouldRun();
    void leavesOtherTextAlone();
};

namespace {

std::string repeated(std::string_view start, std::string_view part, int count, std::string_view end = {})
{
    std::string text(start);
    for (int index = 0; index < count; ++index) {
        text += part;
    }
    return text.append(end);
}

std::string redacted(std::string_view text)
{
    return sql::redactPasswords(text,
                                [](std::string_view password) { return "digest" + std::to_string(password.size()); });
}

} // namespace

void SqlParserTest::splitsStatements()
{
    const auto script = std::get<sql::Script>(sql::parse("select 'é;' ;;\n  table t\n"));
    QCOMPARE(script.statements().size(), 2U);
    QCOMPARE(script.statements()[0].text(), std::string_view("select 'é;'"));
    QCOMPARE(script.statements()[1].text(), std::string_view("table t"));
    QCOMPARE(script.statements()[1].offset(), script.text().find("table"));
    QVERIFY(std::get<sql::Script>(sql::parse("-- nothing")).statements().empty());
}

void SqlParserTest::viewsTheTree()
{
    const auto script = std::get<sql::Script>(sql::parse("delete from s.t where a.b in (7, 'x', true, 1.5)"));
    const sql::Node tree = script.statements()[0].tree();
    QVERIFY(tree.is("DeleteStmt") && tree["relation"].is("RangeVar"));
    QVERIFY(!tree["usingClause"]["missing"].at(3));
    QCOMPARE(tree["whereClause"]["lexpr"]["fields"].names(), (std::vector<std::string_view>{"a", "b"}));
    const sql::Node list = tree["whereClause"]["rexpr"];
    QVERIFY(list.size() == 4 && list.at(0).integer() == 7 && list.at(1).text() == "x" && list.at(2).flag() &&
            list.at(3).text() == "1.5");
}

void SqlParserTest::reportsSyntaxErrors()
{
    QCOMPARE(std::get<sql::SyntaxError>(sql::parse("select 'é' from from")).position, 17U);
    for (const std::string& text :
         {std::string("select '\xff'"), std::string("select 1\0; drop table t", 23), std::string("select E'\\xff'")}) {
        QVERIFY(std::holds_alternative<sql::SyntaxError>(sql::parse(text)));
    }
}

void SqlParserTest::refusesDeepTrees()
{
    for (const std::string_view link :
         {"+1", "::int", " is null", " union select 1, 2", " + t.and", " + case when a and b then 1 end",
          " between 1 and 2 is null", " collate c", " at time zone z"}) {
        for (const int count : {7000, 100000}) {
            QVERIFY2(std::holds_alternative<sql::TooDeep>(sql::parse(repeated("select 1", link, count))), link.data());
        }
    }
    QVERIFY(std::holds_alternative<sql::TooDeep>(sql::parse(repeated("select from a", " join b on x and y", 100000))));
    QVERIFY(
        std::holds_alternative<sql::TooDeep>(sql::parse(repeated(repeated("select ", "(", 12000, "1"), ")", 12000))));
    QVERIFY(std::holds_alternative<sql::TooDeep>(sql::parse(repeated("select 1", " + 1", 15000))));
}

void SqlParserTest::acceptsLongFlatTexts()
{
    for (const std::string& text :
         {repeated("select 1 in (0", ", -1", 50000, ")"),
          repeated("select a = 1", " or a = 1 and b between 1 and 2", 20000),
          repeated("select 1", " union all select 1", 4000), repeated("", "select 1 + 1;", 20000),
          repeated("insert into t values (0, '')", ", (1, '" + std::string(90, 'x') + "')", 100000)}) {
        QVERIFY2(std::holds_alternative<sql::Script>(sql::parse(text)), text.substr(0, 40).c_str());
    }
}

void SqlParserTest::scansStringsAsTheGrammarDoes()
{
    for (const std::string literal :
         {"'it''s'", "'C:\\'", "E'a\\'\\n\\x41\\101\\u00e9'", "U&'\\0041\\+01F600'", "$a$ $$ ' $a$", "'a' \n 'b'"}) {
        const std::string text = "select /* /* ' */ */ " + literal;
        const auto script = std::get<sql::Script>(sql::parse(text));
        const std::vector<sql::Token> tokens = sql::scan(text);
        QCOMPARE(tokens.size(), 2U);
        QCOMPARE(tokens[1].value(), std::string(script.statements()[0].tree()["targetList"].at(0)["val"].text()));
    }
}

void SqlParserTest::quotes()
{
    QCOMPARE(sql::quoteQualified("public", "user").c_str(), "public.\"user\"");
    QCOMPARE(sql::quoteIdentifier("A\"b").c_str(), "\"A\"\"b\"");
    QCOMPARE(sql::quoteLiteral("it's \\").c_str(), "E'it''s \\\\'");
}

void SqlParserTest::redactsPasswords()
{
    for (const char* text : {
             "create role r login encrypted password 'hunter2' valid until 'infinity'",
             "alter user r password/**/E'hun\\164er2'",
             "alter user r password $x$hunter2$x$",
             "alter user r password 'hun'\n'ter2'",
             "alter user r password U&'hunter2'",
             "create user mapping for r server s options (user 'u', \"password\" 'hunter2')",
             "create subscription s connection 'host=h password = ''hunter2'' port=1' publication p",
             "select dblink('postgresql://u:hunter2@h/d', 'select 1')",
             "select dblink('postgres://h/d?password=hunter2&x=y', 'select 1')",
             "select dblink_connect('password=hunter2')",
             "do $$ begin execute 'alter role r password ''hunter2'''; end $$",
             "do $$ begin execute format('alter role r password %L', 'hunter2'); end $$",
             "do $$ begin execute 'alter role ' || 'r' || ' password ' || quote_literal('hunter2'); end $$",
             "select 1 -- alter role r password 'hunter2'",
             "copy t to program 'psql postgres://u:hunter2@h/d'",
         }) {
        const std::string result = redacted(text);
        QVERIFY2(result.find("ter2") == std::string::npos && result.find("digest7") != std::string::npos,
                 result.c_str());
        QVERIFY2(std::holds_alternative<sql::Script>(sql::parse(result)), result.c_str());
    }
    QCOMPARE(redacted("create role r password 'hunter2").c_str(), "create role r password 'digest7'");
}

void SqlParserTest::warnsWhereHiddenTextCouldRun()
{
    const auto warns = [](const char* text) {
        return redacted(text).find(sql::hiddenTextWarning) != std::string::npos;
    };
    for (const char* text : {
             "do $$ begin execute 'alter role x password ' || '''a''; drop table y'; end $$",
             "do $$ begin execute format('alter role x password %s', 'null; drop table y'); end $$",
             "select run(substr('password=''drop table y''', 11, 12))",
             "select run(substr('a://b:vacuum@c', 7, 6))",
             "select run(substr('alter role x password ''drop table y''', 24, 12))",
             "select t.alter role, run(my_password 'drop table y') from t",
             "alter role x password 'a'; select run(my_password 'drop table y')",
         }) {
        QVERIFY2(warns(text), text);
    }
    for (const char* text : {"alter role x password 'a''; drop table y'",
                             "do $$ begin if true then create user x password 'a'; end if; end $$",
                             "create subscription s connection 'host=h password=a' publication p"}) {
        QVERIFY2(!warns(text), text);
    }
    const std::string nested = redacted("/* /* password '*/' */ drop table y");
    QVERIFY2(sql::scan(nested).size() == 3, nested.c_str());
}

void SqlParserTest::leavesOtherTextAlone()
{
    for (const char* text : {"alter role r password null", "select 'reset your password', 'https://example.com:80/a@b'",
                             "do $$ begin update users set password = other where name = 'x'; end $$"}) {
        QCOMPARE(redacted(text).c_str(), text);
    }
}

COUNTERSIGN_TEST(SqlParserTest)
#include "SqlParserTest.moc"

#include "gate/support/Gated.h"
#include "sql/Redaction.h"

#include <fstream>

namespace countersign::test {

class PasswordsTest : public QObject {
    Q_OBJECT

private slots:
    void stayOutOfRejectedAndRefusedRequests_data();
    void stayOutOfRejectedAndRefusedRequests();
    void stayOutOfFailures_data();
    void stayOutOfFailures();
    void stayOutOfSyntaxErrors();
    void stayOutOfATransactionsEarlierStatements();
    void cannotHideSqlUnnoticed();
};

namespace {

/// Stops the gate, and names those of its files, the log and the ledger among them, that hold the password.
std::string leaksOf(Gate& gate)
{
    gate.stop();
    std::string leaks = gate.log().find("sesame") == std::string::npos ? "" : gate.log();
    for (const auto& entry : std::filesystem::recursive_directory_iterator(gate.folder())) {
        if (entry.is_regular_file()) {
            std::ifstream file(entry.path(), std::ios::binary);
            const std::string bytes(std::istreambuf_iterator<char>(file), {});
            leaks += bytes.find("sesame") == std::string::npos ? "" : entry.path().filename().string() + ' ';
        }
    }
    return leaks;
}

void addTexts(std::initializer_list<const char*> texts)
{
    QTest::addColumn<QString>("text");
    int row = 0;
    for (const char* text : texts) {
        QTest::addRow("%d", ++row) << text;
    }
}

} // namespace

void PasswordsTest::stayOutOfRejectedAndRefusedRequests_data()
{
    addTexts({
        "create role r login password 'sesame'; create user u with encrypted password E'\\tsesame'",
        "alter role r password $$sesame$$; alter user u password $x$sesame$x$; alter user u password U&'sesame'",
        "ALTER ROLE r PASSWORD -- new\n 'open '\n'sesame' VALID UNTIL 'infinity'",
        "create user mapping for public server s options (user 'u', password 'sesame')",
        "alter user mapping for public server s options (set password 'sesame')",
        "create subscription s connection 'dbname=d password=sesame' publication p",
        "alter subscription s connection 'postgresql://u:sesame@/d'",
        "do $$ begin create role r password 'sesame'; execute format('alter role r password %L', 'sesame'); end $$",
        "create function f() returns void language sql as 'alter role r password ''sesame'''; select f()",
    });
}

void PasswordsTest::stayOutOfRejectedAndRefusedRequests()
{
    QFETCH(QString, text);
    const std::string statement = text.toStdString();
    Gated gated;
    gated.client.send({wire::Query{statement}});
    COMPARE_TEXT(gated.reject(), "N(00000) E(42501) Z(I)");
    QVERIFY(gated.held.document.find("redacted:") != std::string::npos);
    gated.gate.configure({.mode = model::Mode::ReadOnly});
    gated.gate.reload();
    COMPARE_TEXT(gated.client.query(statement), "E(25006) Z(I)");
    COMPARE_TEXT(leaksOf(gated.gate), "");
}

void PasswordsTest::stayOutOfFailures_data()
{
    addTexts({
        "do $$ begin raise exception '%', 'alter role r password ''sesame'''; end $$",
        "do $$ begin perform 'alter role r password ''sesame'''::integer; end $$",
        "do $$ begin raise exception '%', split_part('alter role r password ''sesame''', ' ', 5); end $$",
        "do $$ begin perform 'dbname=d password=sesame'::integer; end $$",
        "do $$ begin perform 'postgresql://u:sesame@/d'::integer; end $$",
    });
}

void PasswordsTest::stayOutOfFailures()
{
    QFETCH(QString, text);
    Gated gated;
    gated.approve(text.toStdString());
    QVERIFY(gated.client.lastError().message().find("sesame") != std::string::npos);
    QVERIFY(!gated.outcome(model::RequestState::Failed).detail.empty());
    COMPARE_TEXT(leaksOf(gated.gate), "");
}

void PasswordsTest::stayOutOfSyntaxErrors()
{
    Gated gated({.holdTimeout = "5s"});
    COMPARE_TEXT(gated.client.query("alter role r pasword 'sesame'"), "E(42601) Z(I)");
    COMPARE_TEXT(gated.client.exchange(extended("alter role r password 'sesame")), "E(42601) Z(I)");
    COMPARE_TEXT(gated.client.exchange(extended("alter role r password $1", {"sesame"})), "E(42601) Z(I)");
    COMPARE_TEXT(leaksOf(gated.gate), "");
}

void PasswordsTest::stayOutOfATransactionsEarlierStatements()
{
    Gated gated({.mode = model::Mode::Write});
    gated.client.query("begin");
    gated.client.exchange(extended("insert into teams (name) values ($1)", {"dbname=d password=sesame"}));
    COMPARE_TEXT(gated.approve("create role passwords_test password 'sesame'"), "N(00000) C(CREATE ROLE) Z(T)");
    gated.client.send({wire::Query{"delete from notes"}});
    gated.reject();
    QVERIFY(gated.held.document.find("create role passwords_test") != std::string::npos);
    COMPARE_TEXT(leaksOf(gated.gate), "");
}

void PasswordsTest::cannotHideSqlUnnoticed()
{
    Gated gated;
    gated.client.send({wire::Query{"do $$ begin execute 'alter role x password ' || '''a''; drop table y'; end $$"}});
    gated.reject();
    QVERIFY(gated.held.request.statements.at(0).sql.find(sql::hiddenTextWarning) != std::string::npos);
    gated.client.send(extended("select private.evaluate(substr($1, 10))", {"password=vacuum"}));
    gated.reject();
    QVERIFY(gated.held.request.statements.at(0).parameters.at(0)->ends_with(sql::hiddenTextWarning));
}

COUNTERSIGN_TEST(PasswordsTest)

} // namespace countersign::test

#include "PasswordsTest.moc"

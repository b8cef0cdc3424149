#include "mcp/SqlText.h"
#include "mcp/Error.h"
#include "support/Registry.h"

namespace countersign::mcp {

class SqlTextTest : public QObject {
    Q_OBJECT

private slots:
    void addsStatementsToTheSameTransaction_data()
    {
        QTest::addColumn<QString>("sql");
        QTest::addColumn<QString>("expected");
        const auto add = [](const char* sql, const char* expected) { QTest::newRow(sql) << sql << expected; };
        add("a", "a\n;\nR;");
        add("a; -- b", "a; -- b\nR;");
        add("a -- b;", "a -- b;\n;\nR;");
        add("BEGIN; a; savepoint s; rollback to s; END", "BEGIN; a; savepoint s; rollback to s; R;END\n;\n");
        add("do $$ begin a; end $$;", "do $$ begin a; end $$;\nR;");
        add("create function f() begin atomic select case when a then b end; end;",
            "create function f() begin atomic select case when a then b end; end;\nR;");
        for (const char* sql :
             {"a; commit; b", "a; /* */ END", "begin; a", "begin; a; rollback", "a; abort", "a '", "a /* /* */",
              "a $x$", "-- nothing", ";", "begin; a; commit and chain", "begin; a; commit; begin; b; commit",
              "a; prepare transaction 'x'", "create procedure p() begin atomic end; end; b"}) {
            add(sql, "");
        }
    }

    void addsStatementsToTheSameTransaction()
    {
        QFETCH(const QString, sql);
        QFETCH(const QString, expected);
        if (expected.isEmpty()) {
            QVERIFY_THROWS_EXCEPTION(ToolError, withinSameTransaction(sql.toStdString(), "R;"));
        } else {
            QCOMPARE(QString::fromStdString(withinSameTransaction(sql.toStdString(), "R;")), expected);
        }
    }

    void keepsClaimsInsideTheirComments()
    {
        QCOMPARE(QString::fromStdString(withClaims("a;", {.reason = "*/*/ b /"})),
                 "a;\n/* countersign:reason * / * / b / */\n");
        QVERIFY_THROWS_EXCEPTION(ToolError, withClaims("a '", {.reason = "'; b; --"}));
        QVERIFY_THROWS_EXCEPTION(ToolError, withClaims("a", {.rules = "x = '*/ b'"}));
    }
};

COUNTERSIGN_TEST(SqlTextTest)

} // namespace countersign::mcp

#include "SqlTextTest.moc"

#include "gate/clients/Clients.h"

namespace countersign::test {
namespace {

os::Command driverScript(const QString& driver, const QString& scenario, const std::string& url)
{
    // Debian's Python, which alone sees Debian's packages.
    const std::filesystem::path python = "/usr/bin/python3";
    const std::map<QString, os::Command> scripts = {
        {"psycopg", {.program = python, .arguments = {"-Xutf8", clientFile("python/with_psycopg.py")}}},
        {"asyncpg", {.program = python, .arguments = {"-Xutf8", clientFile("python/with_asyncpg.py")}}},
        {"node-postgres",
         {.program = "node",
          .arguments = {clientFile("node/with-pg.js")},
          .environment = {{"NODE_PATH", sourcePath("build/node/node_modules").string()}}}},
        {"JDBC",
         {.program = "java", .arguments = {"-cp", "/usr/share/java/postgresql.jar", clientFile("java/WithJdbc.java")}}},
    };
    auto command = scripts.at(driver);
    command.arguments.insert(command.arguments.end(), {scenario.toStdString(), url});
    return command;
}

} // namespace

class DriversTest : public QObject {
    Q_OBJECT

private slots:
    void ordinaryWorkAsksNobody_data()
    {
        QTest::addColumn<QString>("driver");
        QTest::addColumn<QString>("scenario");
        QTest::addColumn<QString>("expected");
        const auto add = [](const char* driver, const char* scenario, const char* expected) {
            QTest::addRow("%s %s", driver, scenario) << driver << scenario << expected;
        };
        add("psycopg", "pipeline", "120\n120\n");
        add("psycopg", "binary", "café 8 8.25 00ff\n");
        add("psycopg", "cursor", "3220\n");
        add("psycopg", "copy", "4900\n");
        add("psycopg", "notifications", "news hello\n");
        add("asyncpg", "pool", "215.00\n");
        add("asyncpg", "types", "viewer admin\n");
        add("asyncpg", "cursor", "3775\n");
        add("asyncpg", "executemany", "3000\n");
        add("node-postgres", "pool", "café 8\n");
        add("node-postgres", "transactions", "100\n102\n");
        add("JDBC", "batch", "1000\n1100\n");
        add("JDBC", "fetchSize", "3775\n");
        add("JDBC", "savepoints", "23505\n101\n");
        add("JDBC", "metadata", "items\nint4\ntext\nnumeric\nuuid\nid\nitems_pkey\ncomments\nuid\nprivate\ntrue\n");
    }

    void ordinaryWorkAsksNobody()
    {
        QFETCH(const QString, driver);
        QFETCH(const QString, scenario);
        QFETCH(const QString, expected);
        const Gated gated(unattended(model::Mode::Write), os::readFile(clientFile("items.sql")));
        const auto output = outputOf(driverScript(driver, scenario, gated.gate.url()));
        COMPARE_TEXT(heldBy(gated.gate), "");
        QVERIFY2(output == expected.toStdString(), output.c_str());
    }

    void deleteIsRejectedAndThenApproved_data()
    {
        QTest::addColumn<QString>("driver");
        for (const auto* driver : {"psycopg", "asyncpg", "node-postgres", "JDBC"}) {
            QTest::newRow(driver) << driver;
        }
    }

    void deleteIsRejectedAndThenApproved()
    {
        QFETCH(const QString, driver);
        Gated gated({}, os::readFile(clientFile("items.sql")));
        os::Process script(driverScript(driver, "delete", gated.gate.url()));
        const std::vector<model::Value> values = {"7", "café 7", "7.25", "00000000-0000-0000-0000-000000000007"};

        const auto first = gated.gate.nextPending();
        QCOMPARE(first.request.statements.at(0).parameters, values);
        gated.gate.reject(first);

        const auto second = gated.gate.nextPending();
        QCOMPARE(second.request.statements.at(0).parameters, values);
        QCOMPARE(second.request.evidence.impact.rows.at(0).count, 1);
        COMPARE_TEXT(gated.count("items"), "100");
        gated.gate.approve(second, 1);

        QVERIFY2(script.waitFor(clientPatience) == 0, script.errors().c_str());
        COMPARE_TEXT(script.output(), "42501\n100\n1\n");
        COMPARE_TEXT(gated.count("items"), "99");
    }
};

COUNTERSIGN_TEST(DriversTest)

} // namespace countersign::test

#include "DriversTest.moc"

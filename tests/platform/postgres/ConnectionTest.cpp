#include "postgres/Savepoint.h"
#include "postgres/Url.h"
#include "support/Postgres.h"
#include "support/Registry.h"

#include <future>

using namespace countersign;

class ConnectionTest : public QObject {
    Q_OBJECT

    static std::string failureOf(postgres::Connection& connection, std::string_view sql,
                                 const std::vector<postgres::Value>& parameters = {})
    {
        try {
            connection.query(sql, parameters);
        } catch (const postgres::QueryError& error) {
            return error.sqlState() + ' ' + error.what();
        }
        return "no error";
    }

    test::Database m_database;

private slots:
    void carriesValuesBothWays()
    {
        const postgres::Row values = {"naïve '; --", std::nullopt, ""};
        const auto result = m_database.connect().query("select $1::text as a, $2::text as b, $3::text as c", values);
        QCOMPARE(result.columns, (std::vector<std::string>{"a", "b", "c"}));
        QVERIFY(result.rows == std::vector<postgres::Row>{values});
    }

    void reportsEveryStateAndStaysUsable_data()
    {
        QTest::addColumn<QString>("state");
        for (const char* state : {"42501", "40001", "40P01", "08006", "53300", "P0001", "25006", "57014", "ZZ123"}) {
            QTest::newRow(state) << state;
        }
    }

    void reportsEveryStateAndStaysUsable()
    {
        QFETCH(QString, state);
        auto connection = m_database.connect();
        const auto sql = QString("do $$ begin raise E'one\\ntwo' using errcode = '%1', hint = 'h'; end $$").arg(state);
        QCOMPARE(failureOf(connection, sql.toStdString()), state.toStdString() + " one\ntwo");
        QCOMPARE(connection.query("select 1").rows.size(), 1U);
    }

    void runsOnlyOneWholeStatement()
    {
        using namespace std::string_literals;
        auto connection = m_database.connect();
        QVERIFY(failureOf(connection, "select 1; select 2").starts_with("42601"));
        QVERIFY(failureOf(connection, "delete from notes\0 where false"s).starts_with("22021"));
        QVERIFY(failureOf(connection, "select $1::text", {"a\0b"s}).starts_with("22021"));
        QCOMPARE(failureOf(connection, "select nothing"), "42703 column \"nothing\" does not exist");
    }

    void followsPlainTransactionStatements()
    {
        auto connection = m_database.connect();
        connection.query("begin");
        connection.query("delete from private.jobs");
        QVERIFY(failureOf(connection, "select 1 / 0").starts_with("22012"));
        QVERIFY(failureOf(connection, "select 1").starts_with("25P02"));
        connection.query("rollback");
        QCOMPARE(*connection.query("select count(*) from private.jobs").rows[0][0], "31");
    }

    void savepointsUndoAllThatIsNotKept()
    {
        auto connection = m_database.connect();
        connection.executeScript("begin; create temporary table marks (n int)");
        {
            postgres::Savepoint kept(connection);
            connection.query("insert into marks values (1)");
            {
                const postgres::Savepoint dropped(connection);
                connection.query("insert into marks values (2)");
                QVERIFY(failureOf(connection, "select 1 / 0").starts_with("22012"));
            }
            kept.keep();
        }
        QCOMPARE(*connection.query("select sum(n) from marks").rows[0][0], "1");
    }

    void cancelsFromAnotherThread()
    {
        auto connection = m_database.connect();
        auto failure = std::async(std::launch::async, [&] { return failureOf(connection, "select pg_sleep(600)"); });
        while (failure.wait_for(std::chrono::milliseconds(50)) != std::future_status::ready) {
            connection.cancel();
        }
        QVERIFY(failure.get().starts_with("57014"));
    }

    void neverReconnects()
    {
        auto connection = m_database.connect();
        m_database.execute("select pg_terminate_backend(" + std::to_string(connection.processId()) + ", 60000)");
        QVERIFY_THROWS_EXCEPTION(postgres::ConnectionError, connection.query("select 1"));
        QVERIFY_THROWS_EXCEPTION(postgres::ConnectionError, connection.query("select 1"));
        QVERIFY_THROWS_EXCEPTION(postgres::ConnectionError, connection.executeScript("select 1"));
        QVERIFY(!connection.isOpen());
        connection.cancel();
    }

    void setsItsEncodingAndName()
    {
        postgres::Connection connection(postgres::withOptions(m_database.url(), {{"client_encoding", "LATIN1"}}),
                                        "a b");
        QCOMPARE(*connection.query("show client_encoding").rows[0][0], "UTF8");
        QCOMPARE(*connection.query("show application_name").rows[0][0], "a b");
    }

    void keepsAWrongPasswordOutOfTheError()
    {
        try {
            const postgres::Connection connection(postgres::withOptions(m_database.url(), {{"password", "hunter2"}}));
            QFAIL("logged in");
        } catch (const postgres::ConnectionError& error) {
            QVERIFY2(QString(error.what()).contains("password authentication failed"), error.what());
            QVERIFY(!QString(error.what()).contains("hunter2"));
        }
    }

    void logsEachDatabaseApart()
    {
        const test::Database other(test::Database::Content::Empty);
        other.execute("select\n'only in the other'");
        QVERIFY(other.log().find("only in the other") != std::string::npos);
        QVERIFY(m_database.log().find("only in the other") == std::string::npos);
    }
};

COUNTERSIGN_TEST(ConnectionTest)
#include "ConnectionTest.moc"

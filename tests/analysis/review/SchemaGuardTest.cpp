#include "Trial.h"
#include "schema/Diff.h"
#include "support/Registry.h"

namespace countersign::test {

class SchemaGuardTest : public QObject {
    Q_OBJECT

    using Change = classify::CatalogChange;

    /// Signs the script as making the schema change of `rehearsed`.
    static model::Request signedAs(Trial& trial, const std::string& script, const std::string& rehearsed)
    {
        auto request = trial.subject(script).request;
        auto& connection = trial.connection();
        connection.query("savepoint rehearsal");
        const auto before = schema::takePicture(connection);
        connection.query(rehearsed);
        request.evidence.impact.schemaChanges = schema::diffSince(*before, connection, request.statements).changes;
        request.evidence.impact.isRehearsed = true;
        connection.query("rollback to rehearsal");
        return request;
    }

    static QString breachOf(Trial& trial, review::RunGuard& guard, std::optional<std::size_t> index,
                            const std::string& sql)
    {
        auto breach = guard.before(trial.connection(), index);
        if (!breach) {
            trial.connection().query(sql);
            breach = guard.after(trial.connection());
        }
        return breach ? QString::fromStdString(breach->message) : "";
    }

    static constexpr auto addColumn = "alter table teams add size int";

private slots:
    void namesTheFirstDifference_data()
    {
        QTest::addColumn<QString>("real");
        QTest::addColumn<QString>("breach");
        QTest::newRow("same") << addColumn << "";
        QTest::newRow("other") << "alter table teams add size text"
                               << "it created the column size on public.teams, which the schema change that was "
                                  "approved leaves otherwise";
        QTest::newRow("less") << "select"
                              << "it did not create the column size on public.teams, as the schema change that was "
                                 "approved does";
        QTest::newRow("more") << "drop policy comments_read on comments"
                              << "it dropped the policy comments_read on public.comments, which is not in the schema "
                                 "change that was approved";
        QTest::newRow("role")
            << "alter role migrator set work_mem = '1MB'"
            << "it created the settings ROLE migrator, which is not in the schema change that was approved";
    }

    void namesTheFirstDifference()
    {
        QFETCH(QString, real);
        QFETCH(QString, breach);
        const Database database;
        Trial trial(database);
        review::RunGuard guard(signedAs(trial, addColumn, addColumn), std::nullopt);
        QCOMPARE(breachOf(trial, guard, 0, real.toStdString()), breach);
    }

    void othersChangesAndLocksDoNotCount()
    {
        const Database database;
        Trial trial(database, "create table earlier ()");
        review::RunGuard guard(signedAs(trial, addColumn, addColumn), std::nullopt);
        trial.connection().query("set local lock_timeout = '2s'");
        auto other = database.connect();
        other.query("begin");
        other.query("lock notes, documents, private.events, private.jobs");

        QVERIFY(!guard.before(trial.connection(), 0));
        database.execute("create table concurrent (id int); drop table private.tags cascade;"
                         "grant select on private.deploys to anon; drop policy comments_read on comments");
        trial.connection().query(addColumn);
        const auto breach = guard.after(trial.connection());
        QCOMPARE(QString::fromStdString(breach.value_or(review::Breach()).message), "");

        trial.connection().query("create table later ()");
        QCOMPARE(breachOf(trial, guard, std::nullopt, "set constraints all immediate"), "");
    }

    void plainWritesMayChangeNoSchema()
    {
        const Database database;
        Trial trial(database);
        const auto* insert = "insert into teams (name) values ('New')";
        const model::Request request{.statements = {{.sql = insert, .statementClass = model::StatementClass::Write}}};
        review::RunGuard honest(request, std::nullopt, Change::None);
        QCOMPARE(breachOf(trial, honest, 0, insert), "");
        review::RunGuard temporary(request, std::nullopt, Change::Temporary);
        QCOMPARE(breachOf(trial, temporary, 0, "create temp table scratch (id serial primary key)"), "");
        review::RunGuard surprised(request, std::nullopt, Change::None);
        QVERIFY(breachOf(trial, surprised, 0, "grant select on private.jobs to anon").contains("system catalogs"));
    }

    void aSignedFailureMustHappen()
    {
        const Database database;
        Trial trial(database);
        auto request = signedAs(trial, addColumn, "select");
        request.evidence.impact.failure.emplace();
        review::RunGuard failed(request, std::nullopt);
        QVERIFY(breachOf(trial, failed, 0, addColumn).contains("approved as failing"));
    }

    void withoutARehearsalThereIsNothingToCompare()
    {
        const Database database;
        Trial trial(database);
        QVERIFY(trial.review(addColumn).impact.notes.at(0).starts_with("The real schema change will not be compared"));
        review::RunGuard unrehearsed(trial.subject(addColumn).request, std::nullopt);
        QCOMPARE(breachOf(trial, unrehearsed, 0, "create table anything ()"), "");
    }

    void deferredTriggersAreHeldToItToo()
    {
        const Database database;
        database.execute("create function widen() returns trigger language plpgsql"
                         " as 'begin grant select on private.jobs to anon; return null; end';"
                         "create constraint trigger widen after insert on teams"
                         " initially deferred for each row execute function widen()");
        Trial trial(database);
        const auto* insert = "insert into teams (name) values ('New')";
        review::RunGuard guard(signedAs(trial, insert, "select"), std::nullopt);
        QCOMPARE(breachOf(trial, guard, 0, insert), "");
        QVERIFY(
            breachOf(trial, guard, std::nullopt, "set constraints all immediate").contains("to anon on private.jobs"));
    }
};

COUNTERSIGN_TEST(SchemaGuardTest)

} // namespace countersign::test

#include "SchemaGuardTest.moc"

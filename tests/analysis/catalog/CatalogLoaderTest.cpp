#include "catalog/Loader.h"
#include "support/Postgres.h"
#include "support/Registry.h"

using namespace countersign;

class CatalogLoaderTest : public QObject {
    Q_OBJECT

private slots:
    void describesRelations()
    {
        const test::Database database;
        auto connection = inTransaction(database);
        const auto snapshot = catalog::load(connection);
        QCOMPARE(snapshot->serverVersion(), connection.serverVersion());
        const catalog::Relation* members = snapshot->findRelation({"public", "memberships"}, {});
        QVERIFY(members->hasRowSecurity && members->column("role")->defaultValue);
        const auto& keys = snapshot->findRelation({"public", "teams"}, {})->referencedBy;
        const auto key = std::ranges::find(keys, members->oid, &catalog::ForeignKey::relation);
        QVERIFY(key != keys.end());
        QCOMPARE(key->onDelete, catalog::KeyAction::Cascade);
        QCOMPARE(snapshot->findRelation({"private", "events"}, {})->children.size(), 2U);
        QVERIFY(!snapshot->findRelation({{}, "events"}, std::vector<std::string>{"public"}));
        QCOMPARE(catalog::load(connection, snapshot)->builtIn(), snapshot->builtIn());
    }

    void seesOnlyItsOwnTemporaryAndUncommittedObjects()
    {
        const test::Database database;
        auto own = inTransaction(database);
        auto other = database.connect();
        other.executeScript("create temp table theirs (id int)");
        QVERIFY(!catalog::load(own)->hasTemporaryObjects());
        own.executeScript(
            "create temp table pg_class (id int); create table draft (); set role anon; set search_path = private");
        const auto snapshot = catalog::load(own);
        QVERIFY(snapshot->hasTemporaryObjects() && snapshot->findRelation({"pg_temp", "pg_class"}, {}));
        QVERIFY(snapshot->findRelation({"public", "draft"}, {}) && !snapshot->findRelation({{}, "theirs"}, {}));
        QCOMPARE(own.query("show search_path").rows[0][0], postgres::Value("private"));
    }

    void needsNoLockOnAnyRelation()
    {
        const test::Database database;
        auto holder = inTransaction(database);
        holder.executeScript("lock notes, private.jobs, private.tickets, private.job_report, private.events");
        auto connection = inTransaction(database);
        QVERIFY(!catalog::load(connection)->findRelation({"private", "job_report"}, {})->rules.empty());
    }

    void fingerprintMovesWithTheSchemaOnly()
    {
        const test::Database database;
        auto connection = inTransaction(database);
        auto other = database.connect();
        std::string last = catalog::load(connection)->fingerprint();
        other.executeScript("create temp table t (id serial primary key, note text check (note <> '')); delete from "
                            "notes; analyze notes");
        QCOMPARE(catalog::fingerprint(connection), last);
        for (const char* change : {"grant select on auth.users to anon", "drop policy notes_read on notes",
                                   "alter table private.preferences disable trigger touch",
                                   "alter function auth.uid() volatile", "alter type team_role add value 'guest'"}) {
            other.executeScript(change);
            const std::string next = catalog::fingerprint(connection);
            QVERIFY2(next != last, change);
            last = next;
        }
    }

private:
    static postgres::Connection inTransaction(const test::Database& database)
    {
        auto connection = database.connect();
        connection.query("begin");
        return connection;
    }
};

COUNTERSIGN_TEST(CatalogLoaderTest)
#include "CatalogLoaderTest.moc"

#include "report/MigrationRecord.h"
#include "support/Registry.h"

namespace countersign::report {

class MigrationRecordTest : public QObject {
    Q_OBJECT

    static std::string recordOf(const std::string& stored)
    {
        return "insert into supabase_migrations.schema_migrations (statements, name, version)\n"
               "values (array[$migration$" +
               stored + "$migration$], 'name', '1')";
    }

    static std::string shownAfterTwo(const std::string& sql)
    {
        const std::vector<model::Statement> statements = {
            {.sql = "one"}, {.sql = "\ntwo\n"}, {.sql = sql, .statementClass = model::StatementClass::Write}};
        return migrationRecordAt(statements, 2).value_or(MigrationRecord{.sql = sql}).sql;
    }

private slots:
    void leavesOutOnlyWhatStandsAbove()
    {
        QVERIFY(shownAfterTwo(recordOf("one;\ntwo;")) == recordOf(" … "));
        QVERIFY(shownAfterTwo(recordOf("one; three; two")) == recordOf(" … three; two"));
        for (const std::string& sql : {recordOf("three"), "/* " + recordOf("one; two"), "-- " + recordOf("one; two")}) {
            QVERIFY(shownAfterTwo(sql) == sql);
        }
    }
};

COUNTERSIGN_TEST(MigrationRecordTest)

} // namespace countersign::report

#include "MigrationRecordTest.moc"

#include "gate/clients/Clients.h"
#include "support/MigrationProject.h"

namespace countersign::test {
namespace {

/// Runs the tool with an operator who approves all that is held. Gives the start of each request.
QStringList approveWhileItRuns(Gate& gate, const MigrationProject& project)
{
    os::Process tool(project.command(gate.url()));
    QStringList approved;
    const QDeadlineTimer deadline(clientPatience);
    while (!tool.waitFor(std::chrono::milliseconds(20)) && !deadline.hasExpired()) {
        if (std::ranges::count(gate.connect().pending(), model::RequestState::Pending, &model::RequestSummary::state) >
            0) {
            const auto held = gate.nextPending();
            approved << QString::fromStdString(held.request.statements.front().sql).simplified().left(100);
            gate.approve(held);
        }
    }
    if (tool.stop() != 0) {
        throw std::runtime_error("the tool failed: " + tool.output() + tool.errors() + gate.log());
    }
    return approved;
}

} // namespace

class MigrationToolsTest : public QObject {
    Q_OBJECT

private slots:
    /// The figures are those in docs/clients.md.
    void appliesMigrationsWithOnlyTheUrl_data()
    {
        QTest::addColumn<MigrationTool>("tool");
        QTest::addColumn<QString>("history");
        QTest::addColumn<QString>("approvals");
        QTest::newRow("supabase") << MigrationTool::Supabase << "supabase_migrations.schema_migrations"
                                  << "first 5, later 1; with the switch: first 5, later 1";
        QTest::newRow("knex") << MigrationTool::Knex << "knex_migrations"
                              << "first 8, later 5; with the switch: first 4, later 2";
        QTest::newRow("psql") << MigrationTool::Psql << ""
                              << "first 2, later 2; with the switch: first 2, later 2";
        QTest::newRow("dbmate") << MigrationTool::Dbmate << "schema_migrations"
                                << "first 3, later 3; with the switch: first 2, later 1";
        QTest::newRow("drizzle") << MigrationTool::Drizzle << "drizzle.__drizzle_migrations"
                                 << "first 5, later 5; with the switch: first 4, later 2";
    }

    void appliesMigrationsWithOnlyTheUrl()
    {
        QFETCH(const MigrationTool, tool);
        QFETCH(const QString, history);
        QFETCH(const QString, approvals);
        QStringList counts;
        QStringList requests;
        for (const bool hasSwitch : {false, true}) {
            Gated gated({.hasTwin = hasSwitch, .targetToml = hasSwitch ? "migration_bookkeeping = true" : ""});
            MigrationProject project(tool);
            project.add({"create table public.tags (id int primary key)", "create index on public.tags (id desc)"});
            const auto first = approveWhileItRuns(gated.gate, project);
            project.add({"alter table public.tags add label text", "create index on public.tags (label)"});
            const auto later = approveWhileItRuns(gated.gate, project);

            COMPARE_TEXT(gated.count("pg_indexes where tablename = 'tags'"), "3");
            QVERIFY(history.isEmpty() || gated.count(history.toStdString()) == "2");
            counts << QString("first %1, later %2").arg(first.size()).arg(later.size());
            requests << counts.last() << first << later;
        }
        QVERIFY2(counts.join("; with the switch: ") == approvals, qPrintable(requests.join('\n')));
    }
};

COUNTERSIGN_TEST(MigrationToolsTest)

} // namespace countersign::test

#include "MigrationToolsTest.moc"

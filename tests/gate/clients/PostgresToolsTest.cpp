#include "gate/clients/Clients.h"

#include <sstream>

namespace countersign::test {
namespace {

os::Command postgresTool(const std::string& name, std::vector<std::string> arguments, std::string input = {})
{
    return {.program = postgresProgram(name), .arguments = std::move(arguments), .input = std::move(input)};
}

os::Command psqlScript(const std::string& url, std::string script)
{
    return postgresTool("psql", {"--no-psqlrc", "--set=ON_ERROR_STOP=1", url}, std::move(script));
}

/// Leaves out the lines that hold the random key of each dump.
std::string withoutRestrictKey(const std::string& dump)
{
    std::istringstream lines(dump);
    std::string kept;
    for (std::string line; std::getline(lines, line);) {
        if (!line.starts_with("\\restrict ") && !line.starts_with("\\unrestrict ")) {
            kept += line + '\n';
        }
    }
    return kept;
}

std::string plainDump(const std::string& url)
{
    return withoutRestrictKey(outputOf(postgresTool("pg_dump", {url})));
}

std::string parallelDump(const std::string& url)
{
    const os::TemporaryDirectory folder("countersign-dump");
    const auto errors = outputOf(postgresTool("pg_dump", {"--format=directory", "--jobs=3", "-f", folder.path(), url}));
    return errors + withoutRestrictKey(outputOf(postgresTool("pg_restore", {"--file=-", folder.path()})));
}

} // namespace

class PostgresToolsTest : public QObject {
    Q_OBJECT

private slots:
    void psqlDescribesAsItDoesDirectly()
    {
        const Gated gated(unattended(model::Mode::Strict));
        const auto script = os::readFile(clientFile("describe.psql"));
        const auto output = outputOf(psqlScript(gated.gate.url(), script));
        COMPARE_TEXT(heldBy(gated.gate), "");
        QVERIFY2(output.find("CREATE OR REPLACE VIEW private.team_sizes") != std::string::npos, output.c_str());
        COMPARE_TEXT(output, outputOf(psqlScript(gated.database.url(), script)));
    }

    void psqlCopiesOutFreelyAndInOnceApproved()
    {
        Gated gated({}, "create table copies (like comments)");
        const std::string file = gated.gate.folder() / "comments.csv";
        COMPARE_TEXT(outputOf(psqlScript(gated.gate.url(), "\\copy comments to " + file + " csv")), "COPY 800\n");

        os::Process psql(psqlScript(gated.gate.url(), "\\copy copies from " + file + " csv"));
        gated.gate.approve(gated.gate.nextPending());
        QVERIFY2(psql.waitFor(clientPatience) == 0, psql.errors().c_str());
        COMPARE_TEXT(psql.output(), "COPY 800\n");
        COMPARE_TEXT(gated.count("(table comments intersect table copies) as same"), "800");
    }

    void pgDumpAsksNobody_data()
    {
        QTest::addColumn<bool>("isParallel");
        QTest::newRow("plain") << false;
        QTest::newRow("parallel") << true;
    }

    void pgDumpAsksNobody()
    {
        QFETCH(const bool, isParallel);
        const auto dumpOf = isParallel ? parallelDump : plainDump;
        const Gated gated(unattended(model::Mode::Strict), "select lo_unlink(oid) from pg_largeobject_metadata");
        const auto dump = dumpOf(gated.gate.url());
        COMPARE_TEXT(heldBy(gated.gate), "");
        QVERIFY2(dump.find("COPY public.comments") != std::string::npos, dump.c_str());
        COMPARE_TEXT(dump, dumpOf(gated.database.url()));
    }

    void pgDumpMustLeaveOutLargeObjects()
    {
        const Gated gated(unattended(model::Mode::Strict), "select lo_from_bytea(0, 'content')");
        QVERIFY(plainDump(gated.gate.url()).find("does not allow fast-path function calls") != std::string::npos);
        const auto dump = outputOf(postgresTool("pg_dump", {"--no-blobs", gated.gate.url()}));
        QVERIFY2(dump.find("PostgreSQL database dump complete") != std::string::npos, dump.c_str());
        COMPARE_TEXT(heldBy(gated.gate), "");
    }

    void pgbenchReadsAndInserts_data()
    {
        QTest::addColumn<QString>("protocol");
        for (const auto* protocol : {"simple", "extended", "prepared"}) {
            QTest::newRow(protocol) << protocol;
        }
    }

    void pgbenchReadsAndInserts()
    {
        QFETCH(const QString, protocol);
        const Database database(Database::Content::Empty);
        COMPARE_TEXT(outputOf(postgresTool("pgbench", {"--initialize", "--init-steps=dtGp", database.url()})), "");
        const Gate gate(database.url(), unattended(model::Mode::Write));
        const std::string insert = "\\set aid random(1, 1000)\ninsert into pgbench_history (aid) values (:aid);\n";
        for (const auto* workload : {"--select-only", "--file=-"}) {
            const auto report = outputOf(postgresTool(
                "pgbench", {"--no-vacuum", "-c4", "-t50", "-M", protocol.toStdString(), workload, gate.url()}, insert));
            QVERIFY2(report.find("actually processed: 200/200") != std::string::npos, report.c_str());
        }
        COMPARE_TEXT(heldBy(gate), "");
        COMPARE_TEXT(database.value("select count(*) from pgbench_history"), "200");
    }
};

COUNTERSIGN_TEST(PostgresToolsTest)

} // namespace countersign::test

#include "PostgresToolsTest.moc"

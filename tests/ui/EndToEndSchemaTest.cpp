#include "Deployment.h"

using namespace countersign;

/// Schema changes, rehearsed on a real twin and read in the real window and on the command line.
class EndToEndSchemaTest : public QObject {
    Q_OBJECT

    QString check(const std::string& sql, int expectedStatus) const
    {
        const os::Completion checked = m_site->gate.countersign({"check", "-"}, sql);
        const std::string said = checked.output + checked.errors;
        if (checked.status != expectedStatus) {
            throw std::runtime_error("exit " + std::to_string(checked.status) + ": " + said);
        }
        return QString::fromStdString(said);
    }

    std::optional<test::Deployment> m_site;

private slots:
    void initTestCase() { m_site.emplace(test::GateOptions{.hasTwin = true}); }
    void cleanupTestCase() { m_site.reset(); }

    void showsWhatACascadeTakesAlong()
    {
        test::Console console(m_site->gate.socket(), m_site->gate.key());
        const os::Process psql(m_site->psql("drop table documents cascade"));
        EVENTUALLY(console.text("headline").startsWith("Drops public.documents, losing 160 rows; takes along"));
        const QString objects = test::rowsOf(console.view("objectsTable")).join('\n');
        VERIFY_CONTAINS(objects, "drop|table|public.documents|loses 160 rows and ");
        VERIFY_CONTAINS(objects, "on public.comments|taken along");
        test::photograph(console.window(), "real-objects");
        console.openTab("Schema");
        VERIFY_CONTAINS(console.text("schemaDiff"), "-CREATE TABLE public.documents");
        test::photograph(console.window(), "real-schema");
        console.openTab("Cost");
        VERIFY_CONTAINS(console.text("cost"), "public.documents: blocks reads and writes");
        test::photograph(console.window(), "real-cost");

        const std::string shown = m_site->gate.countersign({"show", m_site->gate.nextPending().id}).output;
        VERIFY_CONTAINS(shown.c_str(), "taken along");
    }

    void checkNamesASwitchARewriteAndAFailure()
    {
        VERIFY_CONTAINS(check("alter table comments disable row level security", 3),
                        "; turns off row security for public.comments\n");
        VERIFY_CONTAINS(check("alter table comments add token uuid default gen_random_uuid()", 3), "of extra disk");
        VERIFY_CONTAINS(check("alter table comments add id int", 1), "Fails on the twin");
    }
};

COUNTERSIGN_TEST(EndToEndSchemaTest)
#include "EndToEndSchemaTest.moc"

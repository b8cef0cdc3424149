#include "Deployment.h"
#include "os/Files.h"
#include "support/Paths.h"

using namespace countersign;

/// Access changes, tried on a real twin and dealt with in the real window.
class EndToEndAccessTest : public QObject {
    Q_OBJECT

    std::filesystem::path rulesFile() const { return m_folder.path() / "access.toml"; }

    os::TemporaryDirectory m_folder;
    std::optional<test::Deployment> m_site;

private slots:
    void initTestCase()
    {
        std::filesystem::copy_file(test::sourcePath("tests/corpus/access.toml"), rulesFile());
        m_site.emplace(
            test::GateOptions{.hasTwin = true, .targetToml = "access_rules = '" + rulesFile().string() + "'\n"});
    }

    void cleanupTestCase() { m_site.reset(); }

    void showsALeakingPolicyAsViolated()
    {
        test::Console console(m_site->gate.socket(), m_site->gate.key());
        const os::Process psql(m_site->psql("alter policy documents_read on documents using (true)"));
        EVENTUALLY(console.shows("verdict"));
        VERIFY_CONTAINS(console.text("verdict"), "Access rules violated");
        VERIFY_CONTAINS(console.text("headline"), "public.documents");
        VERIFY_CONTAINS(console.text("findings"), "Leak in public.documents (member, select)");
        QVERIFY(console.shows("copyWitness"));
        QVERIFY(!console.shows("worstFinding"));
        test::photograph(console.window(), "real-violated");
        console.openSection("Who can do what");
        VERIFY_CONTAINS(test::rowsOf(console.view("matrix")).join('\n'), "public.documents|member|✗ ");
        test::photograph(console.window(), "real-matrix");
        console.click("reject");
        console.type("reason", "It leaks");
        console.sign();
    }

    void aSavedRuleTurnsUnknownIntoHolds()
    {
        test::Console console(m_site->gate.socket(), m_site->gate.key());
        const os::Process psql(m_site->psql(R"(
create table todos (id bigint primary key, owner_id uuid not null references auth.users, body text);
alter table todos enable row level security;
create policy own on todos to authenticated using (owner_id = (select auth.uid())))"));
        EVENTUALLY(console.shows("verdict"));
        VERIFY_CONTAINS(console.text("verdict"), "Access unknown");
        VERIFY_CONTAINS(console.text("headline"), "own rows");
        QCOMPARE(console.widget("verdict").palette().color(QPalette::WindowText), ui::inkOf(ui::Tone::Caution));
        test::photograph(console.window(), "real-unknown");
        console.open(test::Console::Gaps);
        EVENTUALLY(console.text("gapTitle").contains("public.todos"));
        test::photograph(console.window(), "real-gap");

        console.open(test::Console::Queue);
        console.click("saveRule");
        test::photograph(console.widget("decisionDialog"), "real-save-rule");
        console.sign();
        EVENTUALLY(console.text("origin").contains("reviewed again"));
        VERIFY_CONTAINS(console.text("verdict"), "Access rules hold");
        VERIFY_CONTAINS(console.text("verdict"), "saved rules for this request");
        VERIFY_CONTAINS(console.text("lastOutcome"), "The rules were saved");
        VERIFY_CONTAINS(os::readFile(rulesFile()).c_str(), "public.todos");
        test::photograph(console.window(), "real-holds");
        console.click("approve");
        console.sign();
        EVENTUALLY(console.text("lastOutcome").startsWith("Succeeded"));

        console.open(test::Console::Gaps);
        EVENTUALLY_EQUAL(console.text("noticeTitle"), "No open gaps");
        console.click("checkTarget");
        EVENTUALLY(console.shows("verdict"));
        VERIFY_CONTAINS(console.text("verdict"), "Access rules hold");
        test::photograph(console.widget("targetCheck"), "real-check");
    }
};

COUNTERSIGN_TEST(EndToEndAccessTest)
#include "EndToEndAccessTest.moc"

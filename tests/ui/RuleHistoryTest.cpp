#include "Browsing.h"
#include "Deployment.h"

using namespace countersign;

class RuleHistoryTest : public QObject {
    Q_OBJECT

private slots:
    void namesTheStandingRuleThatPassedAWrite()
    {
        const std::string sql = "update teams set name = 'Platform' where id = 1";
        test::Deployment site(test::GateOptions{.extraToml = R"(
            [standing_rules.rename-teams]
            agents = ["assistant"]
            targets = ["app"]
            relations = ["public.teams"]
            actions = ["update"]
            max_rows = 1)"});
        QCOMPARE(os::run(site.psql(sql)).errors, "");

        test::Console console(site.gate.socket(), site.gate.key());
        console.open(test::Console::History);
        test::chooseFilter(console, "kindFilter", "Write");
        EVENTUALLY(console.text("entryTitle").contains("Passed by rule rename-teams"));
        test::photograph(console.window(), "history-standing-rule");
    }
};

COUNTERSIGN_TEST(RuleHistoryTest)

#include "RuleHistoryTest.moc"

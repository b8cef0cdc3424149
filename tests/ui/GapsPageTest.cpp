#include "Scene.h"

#include <QTabBar>

using namespace countersign;

class GapsPageTest : public QObject {
    Q_OBJECT

    /// A table without a rule, from a request that has run, and a leak that came around the gate.
    static std::vector<model::Gap> openTwoGaps(test::Scene& scene)
    {
        const model::Request request = test::tableWithoutRule();
        const model::Access& access = request.evidence.access;
        const model::Evidence leak = test::leakingPolicy().evidence;
        scene.gate.close(scene.gate.hold(request), {model::RequestState::Succeeded});
        std::vector<model::Gap> gaps{{"g1", "app", model::GapKind::Review, access.findings[0], request.id, "",
                                      access.offers[0], access.rulesSha256, true, os::now(), os::now(), 3},
                                     {.id = "g2",
                                      .target = "app",
                                      .kind = model::GapKind::Drift,
                                      .finding = leak.access.findings[0],
                                      .diff = leak.impact.schemaDiff,
                                      .firstSeen = os::now(),
                                      .lastSeen = os::now()}};
        scene.gate.setGaps(gaps);
        scene.console.open(test::Console::Gaps);
        scene.console.widget("gapTitle");
        return gaps;
    }

    static QString tabTitle(test::Console& console)
    {
        return dynamic_cast<QTabBar&>(console.widget("pages")).tabText(test::Console::Gaps);
    }

private slots:
    void saysWhyTheListIsEmpty();
    void showsWhereEachGapCameFrom();
    void dismissesOnlyForASignedReason();
    void savesTheOfferedRule();
    void signsNothingWithoutAnEnrolledKey();
    void checksAWholeTarget();
};

void GapsPageTest::saysWhyTheListIsEmpty()
{
    test::Scene scene;
    test::Console& console = scene.console;
    console.open(test::Console::Gaps);
    EVENTUALLY_EQUAL(console.text("noticeTitle"), "No open gaps");
    scene.photograph("gaps-empty");

    scene.gate.failGaps("The ledger is locked.");
    scene.gate.setGaps({});
    EVENTUALLY_EQUAL(console.text("noticeTitle"), "The gaps could not be read");
    VERIFY_CONTAINS(console.text("noticeAdvice"), "The ledger is locked.");
    scene.photograph("gaps-failed");
    scene.gate.failGaps(std::nullopt);
    console.click("retryGaps");
    EVENTUALLY_EQUAL(console.text("noticeTitle"), "No open gaps");

    openTwoGaps(scene);
    scene.gate.stop();
    EVENTUALLY_EQUAL(console.text("noticeTitle"), "The gate is not connected");
    QVERIFY(!console.widget("checkTarget").isEnabled());
    scene.gate.start();
    EVENTUALLY_EQUAL(tabTitle(console), "Gaps 2");
}

void GapsPageTest::showsWhereEachGapCameFrom()
{
    test::Scene scene;
    test::Console& console = scene.console;
    std::vector<model::Gap> gaps = openTwoGaps(scene);
    QCOMPARE(tabTitle(console), "Gaps 2");
    QCOMPARE(console.text("gapTitle"), "Gap in public.todos");
    VERIFY_CONTAINS(console.text("gapOrigin"), "seen 3 times");
    EVENTUALLY(console.text("gapRequest").contains("create table todos"));
    scene.photograph("gaps-review");

    console.select(1, "gaps");
    VERIFY_CONTAINS(console.text("gapOrigin"), "around the gate");
    VERIFY_CONTAINS(console.text("schemaDiff"), "+    USING (true);");
    QVERIFY(!console.shows("saveRule"));
    scene.photograph("gaps-drift");
    console.openTab("Witness");
    VERIFY_CONTAINS(console.text("findings"), "where id = 3");

    gaps.insert(gaps.begin(), {.id = "g3", .target = "app"});
    scene.gate.setGaps(gaps);
    EVENTUALLY_EQUAL(tabTitle(console), "Gaps 3");
    QCOMPARE(console.view("gaps").currentIndex().row(), 1);
    QVERIFY(console.shows("findings"));
}

void GapsPageTest::dismissesOnlyForASignedReason()
{
    test::Scene scene;
    test::Console& console = scene.console;
    const std::vector<model::Gap> gaps = openTwoGaps(scene);
    console.click("dismiss");
    console.type("reason", "  ");
    QVERIFY(!console.widget("sign").isEnabled());
    console.type("reason", "A scratch table");
    test::photograph(console.widget("decisionDialog"), "gaps-dismiss");
    console.sign();
    QVERIFY(scene.gate.acts().at(0).deed == model::Deed(model::DismissGap{"g1"}));
    QCOMPARE(scene.gate.acts().at(0).reason, "A scratch table");
    scene.gate.setGaps({gaps[1]});
    EVENTUALLY(console.text("gapTitle").startsWith("Leak in public.documents"));
    QCOMPARE(tabTitle(console), "Gaps 1");
}

void GapsPageTest::savesTheOfferedRule()
{
    test::Scene scene;
    const model::Gap open = openTwoGaps(scene).front();
    scene.console.click("saveRule");
    scene.console.sign();
    QVERIFY(scene.gate.acts().at(0).deed ==
            model::Deed(model::SaveRules{"app", open.offer.value().text, open.rulesSha256, ""}));

    model::Request pending = test::tableWithoutRule();
    pending.id = open.request;
    scene.gate.hold(pending);
    EVENTUALLY(scene.console.window().windowTitle().contains("1 waiting"));
    scene.console.click("saveRule");
    scene.console.sign();
    QCOMPARE(std::get<model::SaveRules>(scene.gate.acts().at(1).deed).request, open.request);
}

void GapsPageTest::signsNothingWithoutAnEnrolledKey()
{
    test::Scene scene;
    openTwoGaps(scene);
    scene.gate.approvers().clear();
    EVENTUALLY(scene.console.text("gapHint").contains("not enrolled"));
    QVERIFY(!scene.console.widget("dismiss").isEnabled());
    QVERIFY(!scene.console.widget("saveRule").isEnabled());
}

void GapsPageTest::checksAWholeTarget()
{
    test::Scene scene;
    test::Console& console = scene.console;
    console.open(test::Console::Gaps);
    console.click("checkTarget");
    QWidget& check = console.widget("targetCheck");
    EVENTUALLY(scene.gate.isChecking());
    QCOMPARE(test::textIn(check, "noticeTitle"), "Checking…");
    // Without these, a long check would be taken for a dead gate.
    const int greetings = scene.gate.greetings();
    EVENTUALLY(scene.gate.greetings() > greetings + 1);
    test::photograph(check, "check-waiting");

    scene.gate.answerCheck(control::Failure{control::Failure::Cause::Internal, "The twin could not start."});
    EVENTUALLY(test::textIn(check, "noticeAdvice").contains("The twin could not start."));
    test::photograph(check, "check-failed");

    console.click("checkAgain");
    EVENTUALLY(scene.gate.isChecking());
    scene.gate.answerCheck(test::leakingPolicy().evidence.access);
    EVENTUALLY_EQUAL(test::textIn(check, "verdict"), "Access rules violated: 1 leak");
    test::photograph(check, "check-result");
    console.openSection("Advice (1)");
    VERIFY_CONTAINS(console.text("advice"), "overlaps");

    console.click("checkAgain");
    EVENTUALLY(scene.gate.isChecking());
    scene.gate.answerCheck(test::tableWithoutRule().evidence.access);
    console.click("saveTargetRule");
    console.sign();
    QCOMPARE(std::get<model::SaveRules>(scene.gate.acts().at(0).deed).request, "");
    EVENTUALLY(scene.gate.isChecking());
}

COUNTERSIGN_TEST(GapsPageTest)
#include "GapsPageTest.moc"

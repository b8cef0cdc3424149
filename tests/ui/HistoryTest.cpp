#include "Scene.h"

using namespace countersign;

class HistoryTest : public QObject {
    Q_OBJECT

private slots:
    void reopensAnEntryWithItsDecisionAndOutcome();
    void exposesAReceiptForOtherBytes();
    void loadsOlderPages();
};

void HistoryTest::reopensAnEntryWithItsDecisionAndOutcome()
{
    test::Scene scene;
    test::Console& console = scene.console;
    console.open(test::Console::History);
    EVENTUALLY_EQUAL(console.text("noticeTitle"), "No decisions yet");
    console.open(test::Console::Queue);
    scene.show(test::cascadingDelete());
    console.click("approve");
    console.type("confirm", "app");
    console.type("rowCap", "130");
    console.sign();
    scene.gate.close(scene.gate.hold(test::leakingPolicy()),
                     {model::RequestState::InDoubt, "The connection was lost."});

    console.open(test::Console::History);
    EVENTUALLY_EQUAL(console.requests().size(), 2);
    console.select(1);
    EVENTUALLY_EQUAL(console.text("outcomeState"), "Succeeded");
    VERIFY_CONTAINS(console.text("sql"), "delete from teams");
    VERIFY_CONTAINS(console.text("outcome"), "public.comments: 100 deleted");
    VERIFY_CONTAINS(console.text("decisions"), "Approved by alice");
    VERIFY_CONTAINS(console.text("decisions"), "at most 130 rows");
    QVERIFY(!console.shows("approve"));
    scene.photograph("history");

    console.select(0);
    EVENTUALLY_EQUAL(console.text("outcomeState"), "In doubt");
    VERIFY_CONTAINS(console.text("outcome"), "never retries");
    scene.photograph("history-in-doubt");
}

void HistoryTest::exposesAReceiptForOtherBytes()
{
    test::Scene scene;
    const auto id = scene.show(test::cascadingDelete());
    scene.console.click("reject");
    scene.console.type("reason", "No");
    scene.console.sign();
    *scene.gate.record(id).document += ' ';
    scene.gate.announce(id);
    scene.console.open(test::Console::History);
    EVENTUALLY(scene.console.text("decisions").contains("does not match this request"));
}

void HistoryTest::loadsOlderPages()
{
    test::ScriptedGate gate;
    for (int number = 0; number < 130; ++number) {
        gate.hold(test::unreviewable("call job_" + std::to_string(number) + "()"), model::RequestState::Expired);
    }
    test::Console console(gate.socket(), gate.key());
    console.open(test::Console::History);
    EVENTUALLY_EQUAL(console.requests().size(), 100);
    console.click("showOlder");
    EVENTUALLY_EQUAL(console.requests().size(), 130);
    QCOMPARE(console.requests().front(), "call job_129()");
    QCOMPARE(console.requests().back(), "call job_0()");
    QVERIFY(!console.shows("showOlder"));
}

COUNTERSIGN_TEST(HistoryTest)
#include "HistoryTest.moc"

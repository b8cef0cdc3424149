#include "Scene.h"
#include "ui/queue/QueuePage.h"

#include <QComboBox>

using namespace countersign;

/// Filtering the queue, and rejecting several requests at once.
class QueueSelectionTest : public QObject {
    Q_OBJECT

    /// The first is of app and assistant, the second of app and robot, the third of billing and robot.
    static std::vector<model::RequestId> holdThree(test::Scene& scene)
    {
        std::vector<model::Request> requests{test::cascadingDelete(), test::leakingPolicy(), test::cascadingDrop()};
        requests[1].agent.name = requests[2].agent.name = "robot";
        requests[2].target.name = "billing";
        std::vector<model::RequestId> ids{scene.gate.hold(requests[0]), scene.gate.hold(requests[1]),
                                          scene.gate.hold(requests[2])};
        test::waitUntil("the titles", [&] {
            const QStringList titles = scene.console.requests();
            return titles.size() == 3 && std::ranges::all_of(titles, [](const QString& t) { return t[0].isUpper(); });
        });
        return ids;
    }

    static void choose(test::Console& console, const char* filter, const QString& name)
    {
        auto& choice = dynamic_cast<QComboBox&>(console.widget(filter));
        QTest::keyClicks(&choice, name);
        QCOMPARE(choice.currentText(), name);
    }

    static void rejectAll(test::Console& console)
    {
        QTest::keyClick(&console.widget("requests"), Qt::Key_A, Qt::ControlModifier);
        test::photograph(console.window(), "queue-selection");
        console.click("rejectSelected");
    }

private slots:
    void filtersAndSaysWhatIsHidden()
    {
        test::Scene scene;
        test::Console& console = scene.console;
        holdThree(scene);
        QVERIFY(!console.shows("hiddenRequests"));
        choose(console, "queueAgent", "robot");
        QCOMPARE(console.requests().size(), 2);
        QCOMPARE(console.text("hiddenRequests"), "The filter hides 1 request");
        choose(console, "queueTarget", "billing");
        EVENTUALLY_EQUAL(console.text("targetName"), "billing");
        scene.gate.hold(test::longRewrite());
        EVENTUALLY_EQUAL(console.text("hiddenRequests"), "The filter hides 3 requests");
        QCOMPARE(console.window().windowTitle(), "Countersign (4 waiting)");
        scene.photograph("queue-filtered");
        console.click("showAllRequests");
        QCOMPARE(console.requests().size(), 4);
        QCOMPARE(console.text("targetName"), "billing");
    }

    void opensARequestThatTheFilterHides()
    {
        test::Scene scene;
        const auto ids = holdThree(scene);
        choose(scene.console, "queueTarget", "billing");
        scene.gate.close(ids[2], {model::RequestState::Withdrawn});
        EVENTUALLY_EQUAL(scene.console.text("noticeTitle"), "The filter hides every request");
        QVERIFY(!scene.console.shows("approve"));

        auto* page = scene.console.window().findChild<ui::QueuePage*>();
        QVERIFY(!page->open(ids[2]));
        QVERIFY(page->open(ids[1]));
        EVENTUALLY(scene.console.text("sql").startsWith("alter policy"));
    }

    void rejectsOnlyWhatTheFilterShows()
    {
        test::Scene scene;
        const auto ids = holdThree(scene);
        choose(scene.console, "queueAgent", "robot");
        rejectAll(scene.console);
        QVERIFY(!scene.console.shows("approve"));
        QVERIFY(!scene.console.widget("sign").isEnabled());
        scene.console.type("reason", "Stop for today");
        scene.console.sign();
        QVERIFY(scene.gate.record(ids[0]).receipts.empty());
        for (const auto& id : {ids[1], ids[2]}) {
            QCOMPARE(scene.decisionOn(id).kind, model::DecisionKind::Reject);
            QCOMPARE(scene.decisionOn(id).reason, "Stop for today");
        }
    }

    void reportsEachFailureAndTriesOnlyThoseAgain()
    {
        test::Scene scene;
        const auto ids = holdThree(scene);
        scene.gate.hold(test::longRewrite(), model::RequestState::Reviewing);
        EVENTUALLY_EQUAL(scene.console.requests().size(), 4);
        rejectAll(scene.console);
        const auto bytes = std::exchange(scene.gate.record(ids[1]).document, model::encode(test::longRewrite()));
        scene.console.type("reason", "Stop for today");
        scene.console.click("sign");
        EVENTUALLY(scene.console.text("decisionStatus").startsWith("Rejected 2 of 4"));
        const QStringList rows = test::rowsOf(scene.console.view("rejections"));
        QVERIFY(rows[0].endsWith("|Rejected") && rows[2].endsWith("|Rejected"));
        VERIFY_CONTAINS(rows[1].section('|', 2), "made for another gate");
        VERIFY_CONTAINS(rows[3], "no review to sign");
        test::photograph(scene.console.widget("decisionDialog"), "reject-many");

        scene.gate.record(ids[1]).document = bytes;
        scene.console.click("sign");
        EVENTUALLY(scene.console.text("decisionStatus").startsWith("Rejected 3 of 4"));
        QCOMPARE(scene.gate.record(ids[0]).receipts.size(), 1U);
        QVERIFY(!scene.console.widget("sign").isEnabled());
    }
};

COUNTERSIGN_TEST(QueueSelectionTest)
#include "QueueSelectionTest.moc"

#include "Scene.h"
#include "ui/review/RequestPane.h"

using namespace countersign;

class QueueTest : public QObject {
    Q_OBJECT

private slots:
    void followsARequestFromReviewToItsEnd();
    void leavesSelectionAndFocusAlone();
    void wakesApproveAfreshForEachRequest();
    void reconnectsByItself();
    void countsDownToTheClientLeavingAndThenToExpiry();
    void followsARunToItsOutcome();
};

void QueueTest::followsARequestFromReviewToItsEnd()
{
    test::Scene scene;
    scene.photograph("queue-empty");
    const model::Request request = test::cascadingDelete();
    scene.gate.hold(request, model::RequestState::Reviewing);
    EVENTUALLY_EQUAL(scene.console.text("noticeTitle"), "Reviewing…");
    QVERIFY(!scene.console.widget("approve").isEnabled());
    scene.photograph("queue-reviewing");

    scene.show(request);
    EVENTUALLY_EQUAL(scene.console.requests(), QStringList("Delete 121 rows"));
    QCOMPARE(scene.console.window().windowTitle(), "Countersign (1 waiting)");

    scene.gate.close(request.id, {model::RequestState::Withdrawn});
    EVENTUALLY_EQUAL(scene.console.text("noticeTitle"), "Nothing is waiting for you");
    VERIFY_CONTAINS(scene.console.text("lastOutcome"), "Withdrawn: delete from teams");
}

void QueueTest::leavesSelectionAndFocusAlone()
{
    test::Scene scene;
    scene.show(test::cascadingDelete());
    scene.console.widget("sql").setFocus();
    const QString headline = scene.console.text("headline");
    scene.gate.hold(test::leakingPolicy());
    scene.gate.hold(test::unreviewable("create index on notes (body)"), model::RequestState::Reviewing);
    EVENTUALLY_EQUAL(scene.console.requests().size(), 3);
    EVENTUALLY(scene.console.requests().at(1).startsWith("Change a policy"));
    const QModelIndex leak = scene.console.view("requests").model()->index(1, 0);
    VERIFY_CONTAINS(leak.data(Qt::AccessibleDescriptionRole).toString(), "Leaks public.documents");
    QCOMPARE(scene.console.view("requests").currentIndex().row(), 0);
    QCOMPARE(scene.console.text("headline"), headline);
    QCOMPARE(scene.console.window().focusWidget(), &scene.console.widget("sql"));
    scene.photograph("queue");
}

void QueueTest::wakesApproveAfreshForEachRequest()
{
    test::Scene scene;
    const auto first = scene.show(test::cascadingDelete());
    scene.gate.hold(test::leakingPolicy());
    const QWidget& approve = scene.console.widget("approve");
    EVENTUALLY(approve.isEnabled());

    std::optional<bool> wasEnabledOnArrival;
    QObject watcher;
    connect(scene.console.widget("queuePage").findChild<ui::RequestPane*>(), &ui::RequestPane::changed, &watcher, [&] {
        if (!wasEnabledOnArrival && scene.console.shows("findings")) {
            wasEnabledOnArrival = approve.isEnabled();
        }
    });
    scene.gate.close(first, {model::RequestState::Expired});
    EVENTUALLY(wasEnabledOnArrival.has_value());
    QVERIFY(!*wasEnabledOnArrival);
    EVENTUALLY(approve.isEnabled());
}

void QueueTest::reconnectsByItself()
{
    test::Scene scene;
    const auto first = scene.show(test::cascadingDelete());
    scene.gate.stop();
    EVENTUALLY_EQUAL(scene.console.text("noticeTitle"), "The gate is not connected");
    VERIFY_CONTAINS(scene.console.text("noticeAdvice"), scene.gate.socket().c_str());
    QVERIFY(!scene.console.shows("approve"));
    scene.photograph("queue-disconnected");

    scene.gate.close(first, {model::RequestState::Expired});
    scene.gate.hold(test::leakingPolicy());
    scene.gate.start();
    EVENTUALLY(scene.console.shows("findings"));
    QCOMPARE(scene.console.requests().size(), 1);
    QCOMPARE(scene.console.text("gateStatus"), "● Gate connected");
}

void QueueTest::countsDownToTheClientLeavingAndThenToExpiry()
{
    using namespace std::chrono_literals;
    test::Scene scene;
    const auto id = scene.show(test::cascadingDelete());
    const auto description = [&] {
        return scene.console.view("requests").model()->index(0, 0).data(Qt::AccessibleDescriptionRole).toString();
    };
    model::RequestSummary& summary = scene.gate.record(id).summary;
    summary.awaitedUntil = os::now() + 2h + 30min;
    summary.expires = os::now() + 100h;
    scene.gate.announce(id);
    EVENTUALLY(description().contains("Agent waits 2 h"));
    EVENTUALLY(scene.console.text("decisionHint").contains("for another 2 h"));
    VERIFY_CONTAINS(scene.console.text("decisionHint"), "expires in 4 days");

    summary.isAwaited = false;
    scene.gate.announce(id);
    EVENTUALLY(scene.console.text("decisionHint").contains("when the agent sends it again"));
    VERIFY_CONTAINS(description(), "Expires in 4 days");
}

void QueueTest::followsARunToItsOutcome()
{
    test::Scene scene;
    const auto id = scene.show(test::cascadingDelete());
    scene.gate.hold(test::leakingPolicy());
    EVENTUALLY_EQUAL(scene.console.requests().value(0), "Delete 121 rows");
    scene.gate.record(id).summary.approvers = {"alice"};
    scene.gate.record(id).summary.state = model::RequestState::Running;
    scene.gate.announce(id);
    EVENTUALLY_EQUAL(scene.console.text("runState"), "Running: Delete 121 rows");

    scene.gate.close(id, {model::RequestState::Failed, "deadlock detected"});
    EVENTUALLY_EQUAL(scene.console.text("runDetail"), "deadlock detected");
    QCOMPARE(scene.console.text("runState"), "Failed: Delete 121 rows");
    scene.photograph("queue-failed-run");
    scene.console.click("dismissRun");
    EVENTUALLY(!scene.console.shows("runState"));
}

COUNTERSIGN_TEST(QueueTest)
#include "QueueTest.moc"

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
    void saysWhenNobodyIsWaiting();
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
    connect(scene.console.window().findChild<ui::RequestPane*>(), &ui::RequestPane::changed, &watcher, [&] {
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

void QueueTest::saysWhenNobodyIsWaiting()
{
    test::Scene scene;
    const auto id = scene.show(test::cascadingDelete());
    scene.gate.record(id).summary.isAwaited = false;
    scene.gate.announce(id);
    EVENTUALLY(scene.console.text("decisionHint").contains("when the agent sends it again"));
}

COUNTERSIGN_TEST(QueueTest)
#include "QueueTest.moc"

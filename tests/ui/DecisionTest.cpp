#include "Scene.h"
#include "model/ApprovalRules.h"

using namespace countersign;

class DecisionTest : public QObject {
    Q_OBJECT

private slots:
    void demandsTheTypedTarget();
    void doesNotApproveOnEnterInAField();
    void signsTheEditedRowCap_data();
    void signsTheEditedRowCap();
    void saysWhatIsLimitedWithoutACap();
    void signsNoCapForARequestThatRunsAlone();
    void demandsAReasonToApproveAViolation();
    void demandsAReasonToReject();
    void keepsTheFormWhenTheGateRefuses();
    void neverPassesOnToTheNextRequest();
    void waitsForEnrolment();
};

void DecisionTest::demandsTheTypedTarget()
{
    test::Scene scene;
    const model::Request request = test::cascadingDelete();
    scene.show(request);
    scene.console.click("approve");
    QVERIFY(!scene.console.widget("sign").isEnabled());
    scene.console.type("confirm", "App");
    QVERIFY(!scene.console.widget("sign").isEnabled());
    scene.console.type("confirm", "app");
    test::photograph(scene.console.widget("decisionDialog"), "approve");
    scene.console.sign();
    QCOMPARE(scene.decisionOn(request.id).kind, model::DecisionKind::Approve);
    QCOMPARE(scene.decisionOn(request.id).maxRows, model::proposedRowCap(request));
}

void DecisionTest::doesNotApproveOnEnterInAField()
{
    test::Scene scene;
    scene.show(test::cascadingDelete());
    scene.console.click("approve");
    scene.console.type("confirm", "app");
    QTest::keyClick(&scene.console.widget("confirm"), Qt::Key_Return);
    QVERIFY(!scene.console.shows("decisionStatus"));
    QVERIFY(scene.console.widget("sign").isEnabled());
}

void DecisionTest::signsTheEditedRowCap_data()
{
    QTest::addColumn<QString>("typed");
    QTest::addColumn<qint64>("cap");
    QTest::newRow("a number") << "500" << qint64{500};
    QTest::newRow("zero") << "0" << qint64{0};
    QTest::newRow("not only digits") << "-1x2" << qint64{12};
    QTest::newRow("none") << "" << qint64{-1};
}

void DecisionTest::signsTheEditedRowCap()
{
    QFETCH(const QString, typed);
    test::Scene scene;
    const auto id = scene.show(test::cascadingDelete());
    scene.console.click("approve");
    scene.console.type("confirm", "app");
    scene.console.type("rowCap", typed);
    scene.console.sign();
    QTEST(qint64{scene.decisionOn(id).maxRows.value_or(-1)}, "cap");
}

void DecisionTest::saysWhatIsLimitedWithoutACap()
{
    test::Scene scene;
    model::Request request = test::cascadingDelete();
    request.evidence.impact.rowsAreComplete = false;
    scene.show(request);
    scene.console.click("approve");
    test::photograph(scene.console.widget("decisionDialog"), "approve-uncapped");
    const QWidget& meaning = scene.console.widget("rowCapMeaning");
    QVERIFY(meaning.property("text").toString().startsWith("No row cap: only counted rows are limited"));
}

void DecisionTest::signsNoCapForARequestThatRunsAlone()
{
    test::Scene scene;
    model::Request request = test::cascadingDelete();
    request.runsAlone = true;
    const auto id = scene.show(request);
    scene.console.click("approve");
    scene.console.type("confirm", "app");
    scene.console.sign();
    QVERIFY(!scene.decisionOn(id).maxRows);
}

void DecisionTest::demandsAReasonToApproveAViolation()
{
    test::Scene scene;
    const auto id = scene.show(test::leakingPolicy());
    scene.console.click("approve");
    QVERIFY(!scene.console.shows("confirm"));
    QVERIFY(!scene.console.widget("sign").isEnabled());
    test::photograph(scene.console.widget("decisionDialog"), "approve-violation");
    scene.console.type("reason", "Documents are public now");
    scene.console.sign();
    QCOMPARE(scene.decisionOn(id).reason, "Documents are public now");
}

void DecisionTest::demandsAReasonToReject()
{
    test::Scene scene;
    const auto id = scene.show(test::cascadingDelete());
    scene.console.click("reject");
    scene.console.type("reason", "  ");
    QVERIFY(!scene.console.widget("sign").isEnabled());
    scene.console.type("reason", "Archive it instead");
    test::photograph(scene.console.widget("decisionDialog"), "reject");
    QTest::keyClick(&scene.console.widget("reason"), Qt::Key_Return);
    EVENTUALLY(!scene.console.shows("decisionDialog"));
    QCOMPARE(scene.decisionOn(id).kind, model::DecisionKind::Reject);
    QCOMPARE(scene.decisionOn(id).reason, "Archive it instead");
}

void DecisionTest::keepsTheFormWhenTheGateRefuses()
{
    test::Scene scene;
    scene.show(test::cascadingDelete());
    scene.gate.refuseReceipts("The ledger's disk is full.");
    scene.console.click("reject");
    scene.console.type("reason", "Archive it instead");
    scene.console.click("sign");
    EVENTUALLY(scene.console.text("decisionStatus").contains("disk is full"));
    QCOMPARE(scene.console.text("reason"), "Archive it instead");
    QVERIFY(scene.console.widget("sign").isEnabled());
    test::photograph(scene.console.widget("decisionDialog"), "refused");
}

void DecisionTest::neverPassesOnToTheNextRequest()
{
    test::Scene scene;
    const auto first = scene.show(test::cascadingDelete());
    scene.gate.hold(test::updateInTransaction());
    scene.console.click("approve");
    scene.console.type("confirm", "app");
    scene.gate.close(first, {model::RequestState::Withdrawn});
    EVENTUALLY(scene.console.text("decisionStatus").contains("withdrawn"));
    QVERIFY(!scene.console.widget("sign").isEnabled());
    VERIFY_CONTAINS(test::textIn(scene.console.widget("decisionDialog"), "headline"), "public.teams");
}

void DecisionTest::waitsForEnrolment()
{
    test::Scene scene;
    const signing::Approvers approvers = std::exchange(scene.gate.approvers(), {});
    scene.show(test::cascadingDelete());
    EVENTUALLY(scene.console.text("decisionHint").contains("not enrolled"));
    QVERIFY(!scene.console.widget("reject").isEnabled());
    scene.gate.approvers() = approvers;
    EVENTUALLY(scene.console.widget("approve").isEnabled());
}

COUNTERSIGN_TEST(DecisionTest)
#include "DecisionTest.moc"

#include "Scene.h"

#include <QClipboard>
#include <QGuiApplication>
#include <QPlainTextEdit>

using namespace countersign;

class AccessViewTest : public QObject {
    Q_OBJECT

private slots:
    void showsAViolationWithItsWitness();
    void keepsMatrixAdviceAndPriorFaultsApart();
    void saysWhatWasSeenWhereThereIsNoRule();
    void findsItsWayInAThousandRelations();
    void drawsWhatOthersWroteAsPlainText();
    void savesAnEditedRuleAndFollowsTheNewReview();
    void keepsARuleThatTheGateRefuses();
    void savesNoRuleWhoseEndWasNotShown();
    void statesASharedPersonaOnce();
};

void AccessViewTest::showsAViolationWithItsWitness()
{
    test::Scene scene;
    test::Console& console = scene.console;
    const model::Request request = test::leakingPolicy();
    scene.show(request);
    QVERIFY(console.text("headline").startsWith("Leaks public.documents to member"));
    QCOMPARE(console.text("verdict"), "Access rules violated: 1 leak");
    QCOMPARE(console.text("worstFinding"), "Leak: A member reads the documents of other teams.");
    VERIFY_CONTAINS(console.text("findings"), "where id = 3");
    QVERIFY(!console.shows("saveRule"));
    scene.photograph("access-findings");
    console.click("copyWitness");
    QCOMPARE(QGuiApplication::clipboard()->text().toStdString(), request.evidence.access.findings[0].witness.value());
}

void AccessViewTest::keepsMatrixAdviceAndPriorFaultsApart()
{
    test::Scene scene;
    test::Console& console = scene.console;
    scene.show(test::leakingPolicy());
    QVERIFY(!console.text("findings").contains("public notes") && !console.text("findings").contains("overlaps"));
    console.openSection("Who can do what");
    QCOMPARE(test::rowsOf(console.view("matrix")),
             QStringList({"public.documents|member|✗ team's rows → all|team's rows|team's rows|team's rows",
                          "|visitor|none|none|none|none",
                          "public.comments|member|team's rows|team's rows|team's rows|team's rows"}));
    QCOMPARE(console.text("matrixCaption"), "2 relations, 1 change, 1 against the rules (✗)");
    scene.photograph("access-matrix");
    console.openSection("Advice (1)");
    VERIFY_CONTAINS(console.text("advice"), "Performance warning in public.documents");
    scene.photograph("access-advice");
    console.openSection("Already there (1)");
    VERIFY_CONTAINS(console.text("priorFindings"), "A visitor cannot read public notes.");
    scene.photograph("access-prior");
    console.openSection("Tried");
    VERIFY_CONTAINS(console.text("tried"), "24 generated rows");
}

void AccessViewTest::saysWhatWasSeenWhereThereIsNoRule()
{
    test::Scene scene;
    test::Console& console = scene.console;
    scene.show(test::tableWithoutRule());
    QVERIFY(console.text("headline").startsWith("Anyone can read and delete every row of public.todos"));
    QCOMPARE(console.widget("verdict").palette().color(QPalette::WindowText), ui::inkOf(ui::Tone::Danger));
    QCOMPARE(test::rowsOf(console.view("matrix")).at(1), "|visitor|new → all|new → all|new → all|new → all");
    QCOMPARE(console.text("claim"), "The agent claims, unverified: “Each user gets a <b>private</b> list”");
    scene.photograph("access-no-rule");
    console.openSection("Offered rules (2)");
    VERIFY_CONTAINS(console.text("offers"), "Proposed by the agent, and unverified");
    scene.photograph("access-offers");
    console.openTab("Claims");
    VERIFY_CONTAINS(console.text("claims"), "owner_id = :me");
    scene.photograph("access-claims");
}

void AccessViewTest::findsItsWayInAThousandRelations()
{
    test::Scene scene;
    test::Console& console = scene.console;
    model::Request request = test::leakingPolicy();
    std::vector<model::MatrixCell>& matrix = request.evidence.access.matrix;
    const std::vector<model::MatrixCell> quiet{matrix.at(4), matrix.back()};
    for (int table = 0; table < 1000; ++table) {
        for (model::MatrixCell cell : quiet) {
            cell.relation = "archive.t" + std::to_string(table);
            matrix.push_back(cell);
        }
    }
    scene.show(request);
    console.openSection("Who can do what");
    const QAbstractItemModel& lines = *console.view("matrix").model();
    QCOMPARE(lines.rowCount(), 2003);
    QCOMPARE(lines.index(0, 0).data().toString(), "public.documents");
    scene.photograph("access-thousand");
    console.type("matrixFilter", "T999");
    QCOMPARE(lines.rowCount(), 2);
    console.click("onlyMarked");
    QCOMPARE(console.text("matrixCaption"), "No relation or persona matches the filter.");
    console.type("matrixFilter", "");
    QCOMPARE(lines.rowCount(), 1);
}

void AccessViewTest::drawsWhatOthersWroteAsPlainText()
{
    const std::string bad = "<b>x</b>\033";
    const QString shown = "<b>x</b>⟦U+001B⟧";
    model::Request request = test::tableWithoutRule();
    request.claims = {bad, bad};
    request.evidence.access = {.findings = {{model::FindingKind::Gap, bad, bad, bad, {}, bad}},
                               .observations = {bad},
                               .matrix = {{bad, bad, {}, {model::Reach::None}, {model::Reach::Some, bad}}},
                               .offers = {{bad, model::RuleSource::Agent, bad}}};
    test::Scene scene;
    scene.show(request);
    QCOMPARE(test::rowsOf(scene.console.view("matrix")).join("").count(shown), 3);
    scene.console.openSection("Findings (1)");
    QCOMPARE(scene.console.text("findings").count(shown), 5);
    scene.console.click("saveRule");
    for (const char* name : {"headline", "claim", "worstFinding", "ruleHeading", "ruleText"}) {
        VERIFY_CONTAINS(scene.console.text(name), shown);
    }
}

void AccessViewTest::savesAnEditedRuleAndFollowsTheNewReview()
{
    test::Scene scene;
    test::Console& console = scene.console;
    const model::Request first = test::tableWithoutRule();
    scene.show(first);
    scene.gate.hold(test::cascadingDelete());
    console.click("saveRule");
    VERIFY_CONTAINS(console.text("provenance"), "Drafted");
    VERIFY_CONTAINS(console.text("ruleText"), "member.select = true");
    VERIFY_CONTAINS(console.text("seen"), "Anyone can read and delete every row");
    console.click("agentRule");
    VERIFY_CONTAINS(console.text("provenance"), "Proposed by the agent");
    QTest::keyClick(&console.widget("ruleText"), Qt::Key_End, Qt::ControlModifier);
    QTest::keyClicks(&console.widget("ruleText"), "member.insert = false");
    QCOMPARE(console.text("sign"), "Save rule and review again");
    test::photograph(console.widget("decisionDialog"), "save-rule");
    console.sign();
    const model::SaveRules expected{"app", first.claims.rules + "member.insert = false",
                                    first.evidence.access.rulesSha256, first.id};
    QVERIFY(scene.gate.acts().at(0).deed == model::Deed(expected));
    QCOMPARE(console.text("lastOutcome"), "It is done.");

    model::Request second = test::tableWithoutRule();
    second.supersedes = first.id;
    second.evidence.access = {model::Verdict::Holds, "1 relation tried"};
    scene.gate.hold(second, model::RequestState::Reviewing);
    scene.gate.close(first.id, {model::RequestState::Withdrawn});
    EVENTUALLY_EQUAL(console.text("noticeTitle"), "Reviewing…");
    QCOMPARE(console.text("lastOutcome"), "It is done.");
    scene.gate.hold(second);
    EVENTUALLY_EQUAL(console.text("verdict"), "Access rules hold: 1 relation tried");
    VERIFY_CONTAINS(console.text("origin"), "reviewed again");

    // Also where the old one leaves before the new one is announced.
    model::Request third = test::leakingPolicy();
    third.supersedes = second.id;
    scene.gate.close(second.id, {model::RequestState::Withdrawn});
    EVENTUALLY(console.text("headline").startsWith("Deletes"));
    scene.gate.hold(third);
    EVENTUALLY(console.text("headline").startsWith("Leaks"));
}

void AccessViewTest::keepsARuleThatTheGateRefuses()
{
    test::Scene scene;
    scene.show(test::tableWithoutRule());
    scene.gate.refuseReceipts("line 2: there is no persona `admin`");
    scene.console.click("saveRule");
    auto& editor = dynamic_cast<QPlainTextEdit&>(scene.console.widget("ruleText"));
    editor.setPlainText(" ");
    QVERIFY(!scene.console.widget("sign").isEnabled());
    const QString rule = "[tables.\"public.todos\"]\nadmin.select = true";
    editor.setPlainText(rule);
    scene.console.click("sign");
    EVENTUALLY(scene.console.text("decisionStatus").contains("line 2: there is no persona"));
    QCOMPARE(editor.toPlainText(), rule);
    QVERIFY(editor.isEnabled());
    test::photograph(scene.console.widget("decisionDialog"), "save-rule-refused");
}

void AccessViewTest::savesNoRuleWhoseEndWasNotShown()
{
    model::Request request = test::tableWithoutRule();
    for (int line = 0; line < 60; ++line) {
        request.evidence.access.offers.back().text += "# a comment\n";
    }
    test::Scene scene;
    scene.show(request);
    scene.console.click("saveRule");
    const QWidget& sign = scene.console.widget("sign");
    EVENTUALLY(sign.isEnabled());
    scene.console.click("agentRule");
    QVERIFY(!sign.isEnabled());
    EVENTUALLY(scene.console.shows("unreadRule"));
    QVERIFY(!sign.isEnabled());
    test::photograph(scene.console.widget("decisionDialog"), "save-rule-long");
    QTest::keyClick(&scene.console.widget("ruleText"), Qt::Key_End, Qt::ControlModifier);
    EVENTUALLY(sign.isEnabled());
}

void AccessViewTest::statesASharedPersonaOnce()
{
    const std::string persona = "[personas.visitor]\nrole = \"anon\"\n\n";
    const std::string one = "[tables.\"public.a\"]\nvisitor.select = true\n";
    const std::string other = "[tables.\"public.b\"]\nvisitor.select = true\n";
    model::Request request = test::tableWithoutRule();
    request.evidence.access.offers = {{"public.a", {}, persona + one}, {"public.b", {}, persona + other}};
    test::Scene scene;
    scene.show(request);
    scene.console.click("saveRule");
    QCOMPARE(scene.console.text("ruleHeading"), "Save rules for public.a and public.b");
    QCOMPARE(scene.console.text("ruleText").toStdString(), persona + one + '\n' + other);
}

COUNTERSIGN_TEST(AccessViewTest)
#include "AccessViewTest.moc"

#include "Scene.h"
#include "signing/Digest.h"
#include "ui/style/CellTable.h"

#include <QLabel>
#include <QScrollBar>
#include <QTextDocument>
#include <QTextEdit>

using namespace countersign;

class ReviewTest : public QObject {
    Q_OBJECT

private slots:
    void answersWhereWhatAndHowMuch();
    void namesTheProjectBehindASharedHost();
    void hashesTheBytesItself();
    void marksChangedCells();
    void showsTheOpenTransaction();
    void opensAtTheFindingsOfAViolation();
    void opensAtWhatADropTakesAlong();
    void opensAtTheCostOfALongRewrite();
    void repeatsAFailureOnTheTwinBeforeSigning();
    void saysUnknownForWhatWasNotChecked();
    void wordsOpaqueCodeAsWhatTheTwinDid();
    void listsRelationsInAForeignKeyCycle();
    void keepsMarkupAndHiddenCharactersAsText();
    void withholdsApprovalUntilAllSqlWasShown();
    void showsABulkInsertInFull();
    void refusesBytesItCannotShow_data();
    void refusesBytesItCannotShow();
};

void ReviewTest::answersWhereWhatAndHowMuch()
{
    test::Scene scene;
    test::Console& console = scene.console;
    scene.show(test::cascadingDelete());
    QCOMPARE(console.text("environment"), "PRODUCTION");
    QCOMPARE(console.text("targetAddress"), "db.example.com:5432 / postgres · schema public · as migrator");
    VERIFY_CONTAINS(console.text("headline"), "Deletes 1 row of public.teams, and 120 more");
    QCOMPARE(console.text("sql"), "delete from teams where id = $1\n$1 = '8'\npublic.teams\ndestructive: deletes rows");
    VERIFY_CONTAINS(console.text("verdict"), "Access rules hold");
    QCOMPARE(test::rowsOf(console.view("rowsTable")),
             QStringList({"public.teams|delete|1 of 8||counted", " └ public.documents|delete|20 of 160||counted",
                          "  └ public.comments|delete|100 of 800||counted"}));
    QCOMPARE(console.view("rowsTable").model()->index(0, 3).data(ui::ShareRole).toReal(), 0.125);
    QVERIFY(!console.shows("incompleteRows"));
    scene.photograph("review-rows");
    EVENTUALLY(!dynamic_cast<QTextEdit&>(console.widget("sql")).verticalScrollBar()->isVisible());
}

void ReviewTest::namesTheProjectBehindASharedHost()
{
    test::Scene scene;
    auto request = test::cascadingDelete();
    request.target.host = "aws-0-eu-west-1.pooler.supabase.com";
    request.target.project = "abcdefghijklmnopqrst";
    scene.show(request);
    QCOMPARE(scene.console.text("targetProject"), "project abcdefghijklmnopqrst");
    scene.photograph("review-project");
}

void ReviewTest::hashesTheBytesItself()
{
    test::Scene scene;
    const auto id = scene.show(test::cascadingDelete());
    scene.console.openTab("Settings");
    VERIFY_CONTAINS(scene.console.text("details"), "DateStyle = 'ISO, MDY'");
    VERIFY_CONTAINS(scene.console.text("details"), signing::sha256Hex(*scene.gate.record(id).document).c_str());
    scene.photograph("review-settings");
}

void ReviewTest::marksChangedCells()
{
    test::Scene scene;
    scene.show(test::updateInTransaction());
    QVERIFY(scene.console.shows("incompleteRows"));
    VERIFY_CONTAINS(test::rowsOf(scene.console.view("rowsTable")).front(), "about 1,200");
    scene.photograph("review-estimate");

    scene.console.openTab("Sample");
    const QAbstractItemView& table = scene.console.view("sampleTable");
    QCOMPARE(test::rowsOf(table), QStringList({"before|1|<b>Hi</b>|f|2026-03-01", "└ after|1|<b>Hi</b>|t|unknown",
                                               "before|2|NULL|t|2026-03-02", "└ after|2|NULL|t|unknown"}));
    QVERIFY(table.model()->index(1, 3).data(ui::WashRole).isValid());
    QVERIFY(!table.model()->index(3, 3).data(ui::WashRole).isValid());
    VERIFY_CONTAINS(scene.console.text("sampleCaption"), "changes is_public, updated_at");

    QTextDocument toolTip;
    toolTip.setHtml(table.model()->index(0, 2).data(Qt::ToolTipRole).toString());
    QCOMPARE(toolTip.toPlainText(), "<b>Hi</b>");
    scene.photograph("review-sample");
}

void ReviewTest::showsTheOpenTransaction()
{
    test::Scene scene;
    scene.show(test::updateInTransaction());
    VERIFY_CONTAINS(scene.console.text("origin"), "inside an open transaction");
    scene.console.openTab("Transaction (3)");
    QCOMPARE(scene.console.text("transaction"),
             "insert into teams (name) values ($1)\n$1 = 'Ops'\nINSERT 0 1\n2 more writes, not listed");
    scene.photograph("review-transaction");
}

void ReviewTest::opensAtTheFindingsOfAViolation()
{
    test::Scene scene;
    scene.show(test::leakingPolicy());
    VERIFY_CONTAINS(scene.console.text("verdict"), "Access rules violated");
    VERIFY_CONTAINS(scene.console.text("findings"), "reads the documents of other teams");
    VERIFY_CONTAINS(scene.console.text("findings"), "where id = 3");
    scene.photograph("review-access");
    scene.console.openTab("Schema");
    VERIFY_CONTAINS(scene.console.text("schemaDiff"), "\n+    USING (true);");
    scene.photograph("review-schema");
    scene.console.openTab("Cost");
    VERIFY_CONTAINS(scene.console.text("cost"), "public.documents: blocks reads and writes");
}

void ReviewTest::opensAtWhatADropTakesAlong()
{
    test::Scene scene;
    scene.show(test::cascadingDrop());
    QCOMPARE(scene.console.text("headline"),
             "Drops public.documents, losing 160 rows; takes along a view and a constraint");
    QCOMPARE(test::rowsOf(scene.console.view("objectsTable")),
             QStringList({"drop|table|public.documents|loses 160 rows and 96 kB", "drop|view|public.recent|taken along",
                          "drop|constraint|comments_document_id_fkey on public.comments|taken along"}));
    VERIFY_CONTAINS(scene.console.text("sql"), "destructive: drops public.documents");
    scene.photograph("review-objects");
}

void ReviewTest::opensAtTheCostOfALongRewrite()
{
    test::Scene scene;
    scene.show(test::longRewrite());
    VERIFY_CONTAINS(scene.console.text("alert"), "would queue behind");
    VERIFY_CONTAINS(scene.console.text("cost"), "about 10,000,000 rows in 2.0 GB; about 2.0 GB of extra disk");
    VERIFY_CONTAINS(scene.console.text("cost"), "Add the column with no default");
    scene.photograph("review-cost");
}

void ReviewTest::repeatsAFailureOnTheTwinBeforeSigning()
{
    test::Scene scene;
    model::Request request = test::longRewrite();
    request.evidence.impact = {.rowsAreComplete = true,
                               .isRehearsed = true,
                               .failure = model::RehearsalFailure{0, "42701", "column \"token\" already exists"}};
    scene.show(request);
    VERIFY_CONTAINS(scene.console.text("headline"), "Fails on the twin");
    scene.photograph("review-failure");
    scene.console.click("approve");
    QWidget* dialog = scene.console.widget("reason").window();
    VERIFY_CONTAINS(test::textIn(*dialog, "alert"), "already exists");
    test::photograph(*dialog, "approve-failure");
}

void ReviewTest::saysUnknownForWhatWasNotChecked()
{
    test::Scene scene;
    model::Request request = test::unreviewable("call private.archive_everything()");
    request.runsAlone = true;
    scene.show(request);
    VERIFY_CONTAINS(scene.console.text("alert"), "cannot be rolled back");
    scene.photograph("review-unknown");
    for (const char* tab : {"Rows", "Schema", "Access", "Cost"}) {
        scene.console.openTab(tab);
        VERIFY_CONTAINS(scene.console.text("noticeTitle"), "unknown");
    }
}

void ReviewTest::wordsOpaqueCodeAsWhatTheTwinDid()
{
    test::Scene scene;
    model::Request request = test::unreviewable("call private.archive_everything()");
    request.evidence.impact = {
        .schemaDiff = "+CREATE SCHEMA archive;\n", .isRehearsed = true, .locks = {{"public.notes", "AccessShareLock"}}};
    scene.show(request);
    scene.console.openTab("Schema");
    VERIFY_CONTAINS(scene.console.text("schemaDiff"), "on the empty twin. The real run may do more.");
    scene.photograph("review-opaque-schema");
    scene.console.openTab("Cost");
    VERIFY_CONTAINS(scene.console.text("cost"), "blocked nobody on the empty twin");
    scene.photograph("review-opaque-cost");
}

void ReviewTest::listsRelationsInAForeignKeyCycle()
{
    test::Scene scene;
    model::Request request = test::cascadingDelete();
    request.evidence.impact.rows.front().through = "public.comments";
    scene.show(request);
    QCOMPARE(test::rowsOf(scene.console.view("rowsTable")).size(), 3);
}

void ReviewTest::keepsMarkupAndHiddenCharactersAsText()
{
    test::Scene scene;
    const std::string rightToLeftOverride = QString(QChar(0x202E)).toStdString();
    model::Request request = test::unreviewable("select '<h1>safe</h1>" + rightToLeftOverride + "';" +
                                                std::string(90, '\n') + std::string(400, ' ') + "drop table teams");
    request.agent.application = "<img src=x>\x1b[2J";
    scene.show(request);
    VERIFY_CONTAINS(scene.console.text("sql"), "<h1>safe</h1>⟦U+202E⟧");
    QVERIFY(scene.console.text("sql").size() < 200);
    VERIFY_CONTAINS(scene.console.text("origin"), "<img src=x>⟦U+001B⟧");
    for (const QLabel* label : scene.console.window().findChildren<QLabel*>()) {
        QVERIFY2(label->textFormat() == Qt::PlainText || !Qt::mightBeRichText(label->text()),
                 qPrintable(label->text()));
    }
    scene.photograph("review-hidden");
}

void ReviewTest::withholdsApprovalUntilAllSqlWasShown()
{
    test::Scene scene;
    model::Request request = test::unreviewable("insert into teams (name) values ('Ops')");
    request.statements.front().statementClass = model::StatementClass::Write;
    request.statements.resize(40, model::Statement(request.statements.front()));
    request.statements.back().sql = "select '" + std::string(100'000, 'x') + "'; drop table teams";
    scene.show(request);
    EVENTUALLY(scene.console.text("decisionHint").contains("Scroll to its end"));
    QVERIFY(!scene.console.widget("approve").isEnabled());
    QVERIFY(scene.console.widget("reject").isEnabled());
    scene.photograph("review-long");

    QWidget& sql = scene.console.widget("sql");
    QTest::keyClick(&sql, Qt::Key_End);
    EVENTUALLY(scene.console.widget("approve").isEnabled());
    QCOMPARE(scene.console.text("sql").count('x'), 100'000);
}

void ReviewTest::showsABulkInsertInFull()
{
    constexpr int rows = 100'000;
    std::string sql = "insert into teams (id, name) values (0, 'Team')";
    for (int row = 1; row < rows; ++row) {
        sql += ", (" + std::to_string(row) + ", 'Team')";
    }
    test::Scene scene;
    scene.show(test::unreviewable(sql + "; drop table teams"));
    QTest::keyClick(&scene.console.widget("sql"), Qt::Key_End);
    EVENTUALLY(scene.console.widget("approve").isEnabled());
    QCOMPARE(scene.console.text("sql").remove('\n').count("'Team'"), rows);
}

void ReviewTest::refusesBytesItCannotShow_data()
{
    QTest::addColumn<QByteArray>("bytes");
    QTest::newRow("newer format") << QByteArray("{\"format\": 2}");
    QTest::newRow("another request") << QByteArray::fromStdString(model::encode(test::leakingPolicy()));
}

void ReviewTest::refusesBytesItCannotShow()
{
    QFETCH(const QByteArray, bytes);
    test::Scene scene;
    scene.gate.record(scene.gate.hold(test::cascadingDelete())).document = bytes.toStdString();
    EVENTUALLY_EQUAL(scene.console.text("noticeTitle"), "This console cannot read the request");
    QVERIFY(!scene.console.widget("approve").isEnabled());
    QVERIFY(!scene.console.widget("reject").isEnabled());
    EVENTUALLY_EQUAL(scene.console.requests(), QStringList("Unreadable request"));
    scene.photograph("review-unreadable");
}

COUNTERSIGN_TEST(ReviewTest)
#include "ReviewTest.moc"

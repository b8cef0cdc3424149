#include "Scene.h"

#include <QLabel>
#include <QTabBar>
#include <QTextBlock>
#include <QTextEdit>

using namespace countersign;

/// Long migrations, and text that is huge or hostile.
class LongRequestTest : public QObject {
    Q_OBJECT

    static model::Request migration(int statements)
    {
        model::Request request = test::longRewrite();
        request.statements.clear();
        for (int number = 1; number <= statements; ++number) {
            request.statements.push_back({"alter table events add note_" + std::to_string(number) + " text",
                                          {},
                                          {"public.events"},
                                          model::StatementClass::Schema,
                                          {"changes `public.events`"}});
        }
        return request;
    }

    static std::string hostileText(std::size_t length)
    {
        return "<h1>safe</h1>" + QString(QChar(0x202E)).toStdString() + std::string(length, 'x');
    }

    /// Every field is too long for a label. The SQL and a sample value have a megabyte each.
    static model::Request hostileRequest()
    {
        const std::string text = hostileText(5000);
        const std::string megabyte = hostileText(1 << 20);
        model::Request request = migration(7);
        request.agent = {text, text};
        request.target.role = text;
        request.target.project = text;
        request.claims = {text, text};
        request.settings["search_path"] = text;
        request.statements[0] = {megabyte, {text}, {text}, model::StatementClass::Destructive, {text}, text};
        request.transaction = {{{text, {text}, model::StatementClass::Write, text}}};
        request.evidence.access.summary = text;
        request.evidence.impact = {.rows = {{text, model::RowAction::Delete, 1, model::Basis::Estimated, text}},
                                   .samples = {{0, text, model::RowAction::Delete, {text}, {{{megabyte}, {}}}}},
                                   .schemaDiff = '+' + text + '\n',
                                   .isRehearsed = true,
                                   .schemaChanges = {{model::SchemaAction::Drop, "table", text}},
                                   .cautions = {{model::CautionKind::QueuesBehind, 0, text}},
                                   .notes = {text}};
        return request;
    }

    static QStringList textsOf(const QAbstractItemModel& model)
    {
        QStringList texts;
        for (int column = 0; column < model.columnCount(); ++column) {
            texts << model.headerData(column, Qt::Horizontal).toString();
            for (int row = 0; row < model.rowCount(); ++row) {
                const QModelIndex index = model.index(row, column);
                QTextDocument toolTip;
                toolTip.setHtml(index.data(Qt::ToolTipRole).toString());
                texts << index.data().toString() << index.data(Qt::AccessibleDescriptionRole).toString()
                      << toolTip.toPlainText();
            }
        }
        return texts;
    }

    /// Markup that was obeyed loses its tags, and leaves its words.
    static void verifyAllIsText(const QWidget& root)
    {
        QStringList texts;
        for (const QLabel* label : root.findChildren<QLabel*>()) {
            QVERIFY(label->textFormat() == Qt::PlainText || label->text().isEmpty());
            texts << label->text();
        }
        for (const QAbstractItemView* view : root.findChildren<QAbstractItemView*>()) {
            texts << textsOf(*view->model());
        }
        QVERIFY(!texts.filter("<h1>safe</h1>⟦U+202E⟧").isEmpty());
        for (const QString& text : std::as_const(texts)) {
            QVERIFY2(text.size() < 2000, qPrintable(text.left(200)));
        }
        for (const QTextEdit* view : root.findChildren<QTextEdit*>()) {
            texts << view->toPlainText().left(2000);
        }
        for (const QString& text : std::as_const(texts)) {
            QVERIFY2(!text.contains(QChar(0x202E)), qPrintable(text.left(200)));
            QVERIFY2(text.count("safe") == text.count("<h1>safe"), qPrintable(text.left(200)));
        }
    }

private slots:
    void givesAShortStatementOneLine()
    {
        test::Scene scene;
        scene.show(migration(3));
        QCOMPARE(scene.console.text("sql").split('\n').size(), 3);
        QVERIFY(!scene.console.shows("outline"));
        EVENTUALLY(scene.console.widget("approve").isEnabled());
        scene.console.openTab("Statements");
        VERIFY_CONTAINS(scene.console.text("reasons"), "changes public.events");
        scene.photograph("review-short-migration");
    }

    void listsTheWorstFirstAndLetsNoneHide()
    {
        model::Request request = migration(80);
        request.statements[39] = test::cascadingDrop().statements.front();
        request.statements[59] = test::leakingPolicy().statements.front();
        test::Scene scene;
        test::Console& console = scene.console;
        scene.show(request);
        VERIFY_CONTAINS(console.text("origin"), "80 statements: 1 destructive, 1 access, 78 schema");
        const QStringList outline = test::rowsOf(console.view("outline"));
        QCOMPARE(outline.size(), 80);
        QCOMPARE(outline[0], "40|destructive|drop table documents cascade");
        QVERIFY(outline[1].startsWith("60|access|") && outline[2].startsWith("1|schema|"));

        auto& sql = dynamic_cast<QTextEdit&>(console.widget("sql"));
        QTest::keyClick(&sql, Qt::Key_End);
        EVENTUALLY_EQUAL(console.text("decisionHint"), "Statement 40 is destructive. See it before approving.");
        QVERIFY(!console.widget("approve").isEnabled());
        console.select(1, "outline");
        VERIFY_CONTAINS(sql.cursorForPosition({0, ui::smallGap}).block().text(), "alter policy");
        scene.photograph("review-migration");
        console.click("showUnseen");
        EVENTUALLY(console.widget("approve").isEnabled());
    }

    void typesetsALargeRequestBetweenEvents()
    {
        constexpr int statements = 20'000;
        test::Scene scene;
        scene.show(migration(statements));
        const auto& sql = dynamic_cast<QTextEdit&>(scene.console.widget("sql"));
        QVERIFY(sql.document()->blockCount() < statements);
        QTest::keyClick(&scene.console.widget("sql"), Qt::Key_End);
        EVENTUALLY(scene.console.widget("approve").isEnabled());
        QCOMPARE(sql.document()->blockCount(), statements);
    }

    void showsHostileTextAsTextEverywhere()
    {
        const std::string text = hostileText(1 << 20);
        test::Scene scene;
        test::Console& console = scene.console;
        const auto id = scene.show(hostileRequest());
        scene.gate.hold(hostileRequest());
        EVENTUALLY(console.requests().size() == 2 && !console.requests().back().startsWith('<'));
        scene.photograph("review-hostile");
        auto& tabs = dynamic_cast<QTabBar&>(console.widget("evidenceTabs"));
        for (int tab = 0; tab < tabs.count(); ++tab) {
            tabs.setCurrentIndex(tab);
            QCoreApplication::processEvents();
        }
        console.click("reject");
        verifyAllIsText(console.widget("queuePage"));
        verifyAllIsText(console.widget("decisionDialog"));
        test::photograph(console.widget("decisionDialog"), "reject-hostile");
        console.click("cancel");

        QTest::keyClick(&console.widget("requests"), Qt::Key_A, Qt::ControlModifier);
        console.click("rejectSelected");
        verifyAllIsText(console.widget("decisionDialog"));
        console.click("cancel");

        scene.gate.record(id).summary.approvers = {"alice", text};
        scene.gate.close(id, {model::RequestState::Failed, text});
        EVENTUALLY(console.text("runDetail").contains("<h1>safe</h1>⟦U+202E⟧"));
        verifyAllIsText(console.widget("queuePage"));
    }
};

COUNTERSIGN_TEST(LongRequestTest)
#include "LongRequestTest.moc"

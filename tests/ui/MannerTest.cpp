#include "Scene.h"
#include "model/Encoding.h"
#include "report/Terminal.h"

#include <QLabel>

using namespace countersign;

class MannerTest : public QObject {
    Q_OBJECT

    static QString alertsOf(test::Console& console)
    {
        QStringList alerts;
        for (const QLabel* label : console.window().findChildren<QLabel*>("alert")) {
            alerts << label->text();
        }
        return alerts.join('\n');
    }

    /// As `countersign show` prints it while no client waits.
    static QString shown(const model::Request& request)
    {
        const model::RequestRecord record{.summary = {.state = model::RequestState::Pending},
                                          .document = model::encode(request)};
        return QString::fromStdString(report::renderRecord(record, request.created, {})).simplified();
    }

private slots:
    void saysThatApprovingRunsAnUnattendedRequest()
    {
        test::Scene scene;
        model::Request request = test::tableWithoutRule();
        request.isUnattended = true;
        scene.show(request);
        for (const QString& text : {alertsOf(scene.console), shown(request)}) {
            VERIFY_CONTAINS(text, "Unattended: approving runs it, with no client waiting.");
        }
        VERIFY_CONTAINS(shown(request), "the gate runs it at once");
        QVERIFY(!shown(request).contains("sends it again"));
        scene.photograph("manner-unattended");
    }

    void marksAToolsRunAndItsBookkeeping()
    {
        test::Scene scene;
        model::Request request = test::cascadingDelete();
        request.toolRun = {"knex <b>migrate</b>\n:latest", {"public.knex_migrations"}};
        request.statements.push_back({.sql = "insert into knex_migrations (name) values ($1)",
                                      .parameters = {"20260101_tidy.js"},
                                      .statementClass = model::StatementClass::Write,
                                      .isBookkeeping = true});
        scene.show(request);
        for (const QString& text : {alertsOf(scene.console), shown(request)}) {
            VERIFY_CONTAINS(text, "Its command, unverified: “knex <b>migrate</b>");
            VERIFY_CONTAINS(text, "may differ in 1 statement marked as bookkeeping, for public.knex_migrations");
        }
        for (const QString& text : {scene.console.text("sql"), shown(request)}) {
            VERIFY_CONTAINS(text, "20260101_tidy.js");
            QCOMPARE(text.count("Bookkeeping: its bound values may differ"), 1);
        }
        scene.photograph("manner-tool-run");
    }
};

COUNTERSIGN_TEST(MannerTest)

#include "MannerTest.moc"

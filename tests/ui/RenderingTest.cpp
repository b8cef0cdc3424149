#include "Scene.h"
#include "os/Process.h"
#include "ui/style/Theme.h"

#include <QTextBlock>
#include <QTextEdit>

namespace countersign::test {

/// Judges the pixels that the window draws.
class RenderingTest : public QObject {
    Q_OBJECT

    /// The colour behind the line that holds `text`, taken from beyond its end.
    static QColor groundOf(const QTextEdit& view, const QString& text)
    {
        const QImage image = view.viewport()->grab().toImage();
        const QPoint spot(view.viewport()->width() - ui::pageMargin,
                          view.cursorRect(view.document()->find(text)).center().y());
        return image.pixelColor(spot * image.devicePixelRatio());
    }

    static QColor letteringOf(const QTextEdit& view, const QString& text)
    {
        return view.document()->find(text).charFormat().foreground().color();
    }

    /// False for a picture that was drawn at half the size and then enlarged.
    static bool hasFineDetail(const QImage& image)
    {
        const QImage coarse = image.scaled(image.size() / 2).scaled(image.size() / 2 * 2);
        return coarse != image.copy(coarse.rect());
    }

private slots:
    void cleanup() { ui::applyScheme(ui::Scheme::Light); }

    void coloursADiff_data()
    {
        QTest::addColumn<bool>("isDark");
        QTest::newRow("light") << false;
        QTest::newRow("dark") << true;
    }

    void coloursADiff()
    {
        QFETCH(const bool, isDark);
        Scene scene;
        scene.show(leakingPolicy());
        scene.console.openTab("Schema");
        const auto& diff = dynamic_cast<QTextEdit&>(scene.console.widget("schemaDiff"));
        ui::applyScheme(isDark ? ui::Scheme::Dark : ui::Scheme::Light);
        EVENTUALLY_EQUAL(letteringOf(diff, "CREATE POLICY").lightness() > 128, isDark);
        QCOMPARE(groundOf(diff, "CREATE POLICY").lightness() < 128, isDark);

        for (const auto colourOf : {groundOf, letteringOf}) {
            const QColor kept = colourOf(diff, "CREATE POLICY");
            const QColor removed = colourOf(diff, "IS NOT NULL");
            const QColor added = colourOf(diff, "USING (true)");
            QVERIFY2(removed != kept && removed.red() > removed.green(), qPrintable(removed.name()));
            QVERIFY2(added != kept && added.green() > added.red(), qPrintable(added.name()));
        }
    }

    void drawsAndDecidesAtTheScreensScale()
    {
        const int scale = std::max(1, qEnvironmentVariableIntValue("QT_SCALE_FACTOR"));
        Scene scene;
        const auto id = scene.show(cascadingDelete());
        QWidget& window = scene.console.window();
        QCOMPARE(window.grab().size(), window.size() * scale);
        // What a screen of 2560 by 1440 has room for at twice the scale.
        QVERIFY(QRect(0, 0, 1280, 720).contains(QRect({}, window.minimumSizeHint())));
        for (const char* name : {"pages", "requests", "headline", "reject", "approve"}) {
            QWidget& part = scene.console.widget(name);
            QVERIFY2(window.rect().contains(QRect(part.mapTo(&window, QPoint()), part.size())), name);
            QVERIFY2(hasFineDetail(part.grab().toImage()), name);
        }
        scene.photograph(QString("review-at-%1x").arg(scale));

        scene.console.click("reject");
        scene.console.type("reason", "Too many rows");
        scene.console.sign();
        QCOMPARE(scene.decisionOn(id).kind, model::DecisionKind::Reject);
    }

    /// Qt reads the scale once, at its start.
    void doesBothAtHighDpi()
    {
        const auto result = os::run({.program = os::thisProgram(),
                                     .arguments = {"RenderingTest", "coloursADiff", "drawsAndDecidesAtTheScreensScale"},
                                     .environment = {{"QT_SCALE_FACTOR", "2"}}});
        QVERIFY2(result.status == 0, (result.output + result.errors).c_str());
    }
};

COUNTERSIGN_TEST(RenderingTest)

} // namespace countersign::test

#include "RenderingTest.moc"

#include "Workplace.h"

#include <QAccessible>
#include <QApplication>
#include <QShortcut>
#include <QTabBar>

using namespace countersign;

namespace {

QString describeControl(const QWidget& widget)
{
    return QString("%1 '%2' in '%3'")
        .arg(widget.metaObject()->className(), widget.objectName(), widget.parentWidget()->objectName());
}

/// Presses Tab until the focus comes round, and says what was nameless, a trap, or never reached.
QStringList faultsOnATabTour(QWidget& window)
{
    window.activateWindow();
    test::waitUntil("the focus", [&window] { return QApplication::activeWindow() == &window; });
    QStringList faults;
    QSet<QWidget*> visited;
    for (int presses = 0; presses < 100; ++presses) {
        QWidget* const before = window.focusWidget();
        QTest::keyClick(before == nullptr ? &window : before, Qt::Key_Tab);
        if (window.focusWidget() == before) {
            return {describeControl(*before) + " traps the focus"};
        }
        visited << window.focusWidget();
    }
    for (QWidget* widget : window.findChildren<QWidget*>()) {
        if (visited.contains(widget)) {
            if (QAccessible::queryAccessibleInterface(widget)->text(QAccessible::Name).isEmpty()) {
                faults << describeControl(*widget) + " has no name";
            }
        } else if (widget->window() == &window && widget->isVisible() && widget->isEnabled() &&
                   (widget->focusPolicy() & Qt::TabFocus) != 0 && widget->focusProxy() == nullptr) {
            faults << describeControl(*widget) + " is out of reach";
        }
    }
    return faults;
}

} // namespace

#define VERIFY_TAB_TOUR(window) QCOMPARE(faultsOnATabTour(window).join("; "), "")

class KeyboardTest : public QObject {
    Q_OBJECT

private slots:
    void reachesAndNamesEveryControlOfAReview();
    void reachesAndNamesEveryControlOfEachPage();
    void reachesAndNamesEveryControlOfTheDialogs();
    void listsEveryShortcut();
};

void KeyboardTest::reachesAndNamesEveryControlOfAReview()
{
    for (const auto& request : {test::cascadingDelete(), test::updateInTransaction(), test::leakingPolicy(),
                                test::tableWithoutRule(), test::cascadingDrop(), test::longRewrite()}) {
        test::Scene scene;
        scene.show(request);
        auto& tabs = dynamic_cast<QTabBar&>(scene.console.widget("evidenceTabs"));
        for (int tab = 0; tab < tabs.count(); ++tab) {
            tabs.setCurrentIndex(tab);
            auto* sections = scene.console.shows("accessSections")
                                 ? &dynamic_cast<QTabBar&>(scene.console.widget("accessSections"))
                                 : nullptr;
            VERIFY_TAB_TOUR(scene.console.window());
            for (int section = 1; sections != nullptr && section < sections->count(); ++section) {
                sections->setCurrentIndex(section);
                VERIFY_TAB_TOUR(scene.console.window());
            }
        }
    }
}

void KeyboardTest::reachesAndNamesEveryControlOfEachPage()
{
    test::Workplace place(std::nullopt, test::Workplace::Key::Keychain);
    place.gate.close(place.gate.hold(test::cascadingDelete()), {model::RequestState::Rejected});
    place.console.widget("newPassphrase");
    VERIFY_TAB_TOUR(place.console.window());
    place.console.createKey();
    int number = 0;
    for (const char* page : {"queuePage", "historyPage", "gapsPage", "keyPage"}) {
        place.press(QKeySequence(QString("Ctrl+%1").arg(++number)));
        place.console.widget(page);
        QTest::qWait(300);
        VERIFY_TAB_TOUR(place.console.window());
    }
}

void KeyboardTest::reachesAndNamesEveryControlOfTheDialogs()
{
    test::Workplace place;
    const auto tour = [&place](const char* name) {
        QWidget& dialog = place.console.widget(name);
        VERIFY_TAB_TOUR(dialog);
        QTest::keyClick(&dialog, Qt::Key_Escape);
        QVERIFY(!place.console.shows(name));
    };
    place.gate.hold(test::cascadingDelete());
    for (const char* button : {"approve", "reject"}) {
        place.console.click(button);
        tour("decisionDialog");
    }
    place.press(Qt::CTRL | Qt::Key_Comma);
    tour("settingsDialog");
    place.press(Qt::Key_F1);
    tour("shortcutsDialog");
}

void KeyboardTest::listsEveryShortcut()
{
    test::Workplace place;
    place.press(Qt::Key_F10);
    test::photograph(place.console.widget("menu"), "menu");
    QTest::keyClick(&place.console.widget("menu"), Qt::Key_K);
    const QString list = test::rowsOf(place.console.view("shortcuts")).join('\n');
    test::photograph(place.console.widget("shortcutsDialog"), "shortcuts");
    VERIFY_CONTAINS(list, "Ctrl+L|Lock the key");
    VERIFY_CONTAINS(list, "Ctrl+,|Settings");
    for (const QShortcut* shortcut : place.console.window().findChildren<QShortcut*>()) {
        QVERIFY2(list.contains(shortcut->key().toString() + '|'), qPrintable(shortcut->key().toString()));
    }
}

COUNTERSIGN_TEST(KeyboardTest)
#include "KeyboardTest.moc"

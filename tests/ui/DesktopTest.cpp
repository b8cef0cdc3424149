#include "BusService.h"
#include "Workplace.h"
#include "os/Files.h"
#include "os/Process.h"

#include <QCheckBox>
#include <QLineEdit>
#include <QRadioButton>
#include <QSignalSpy>

using namespace countersign;

class DesktopTest : public QObject {
    Q_OBJECT

private slots:
    void quitsOnClosingWhereThereIsNoTray();
    void staysInTheTrayAndCounts();
    void remembersItsLayout();
    void appliesAndKeepsSettings();
    void readsNonsenseAsTheDefaults();
    void saysWhatItCannotSave();
    void quotesTheCommandThatStartsItAtLogin();
    void followsTheDesktopIntoTheDark();
    void outlinesEmptyControlsInTheDark();

private:
    QString file(const char* name) const { return (m_folder.path() / name).c_str(); }

    os::TemporaryDirectory m_folder;
};

void DesktopTest::quitsOnClosingWhereThereIsNoTray()
{
    test::Workplace place;
    const QSignalSpy closed(&place.desktop, &ui::Desktop::closedForGood);
    place.press(Qt::CTRL | Qt::Key_W);
    EVENTUALLY_EQUAL(closed.size(), 1);
}

void DesktopTest::staysInTheTrayAndCounts()
{
    const os::Process panel({.program = "trayer", .arguments = {"--edge", "bottom", "--height", "48"}});
    EVENTUALLY(QSystemTrayIcon::isSystemTrayAvailable());
    test::Workplace place;
    const auto* tray = place.desktop.findChild<QSystemTrayIcon*>();
    EVENTUALLY(!tray->geometry().isEmpty());
    QCOMPARE(tray->toolTip(), "Countersign: nothing is waiting");
    const QImage plain = tray->icon().pixmap(32).toImage();

    const QSignalSpy closed(&place.desktop, &ui::Desktop::closedForGood);
    place.console.window().close();
    place.gate.hold(test::cascadingDelete());
    place.gate.hold(test::leakingPolicy());
    EVENTUALLY_EQUAL(tray->toolTip(), "Countersign: 2 waiting");
    QVERIFY(tray->icon().pixmap(32).toImage() != plain);
    QVERIFY(closed.isEmpty());
    QVERIFY(!place.console.window().isVisible());

    tray->contextMenu()->findChild<QAction*>("trayOpen")->trigger();
    QVERIFY(place.console.window().isVisible());
    place.gate.stop();
    EVENTUALLY_EQUAL(tray->toolTip(), "Countersign: the gate is not connected");
}

void DesktopTest::remembersItsLayout()
{
    const QSize size(1200, 780);
    int listWidth = 0;
    {
        test::Workplace place(file("layout.ini"));
        place.gate.hold(test::cascadingDelete());
        place.console.window().resize(size);
        const auto& splitter = dynamic_cast<QSplitter&>(place.console.widget("listSplitter"));
        const int before = splitter.sizes().at(0);
        QWidget* handle = splitter.handle(1);
        const QPoint grip = handle->rect().center();
        QTest::mousePress(handle, Qt::LeftButton, {}, grip);
        QTest::mouseMove(handle, grip + QPoint(40, 0));
        QTest::mouseRelease(handle, Qt::LeftButton, {}, grip);
        listWidth = splitter.sizes().at(0);
        QVERIFY(listWidth > before);
        place.console.open(test::Console::Gaps);
    }
    test::Workplace place(file("layout.ini"));
    EVENTUALLY_EQUAL(place.console.window().size(), size);
    QVERIFY(place.console.shows("gapsPage"));
    place.gate.hold(test::cascadingDelete());
    place.console.open(test::Console::Queue);
    EVENTUALLY_EQUAL(dynamic_cast<QSplitter&>(place.console.widget("listSplitter")).sizes().at(0), listWidth);
}

void DesktopTest::appliesAndKeepsSettings()
{
    test::Workplace place(file("settings.ini"));
    place.press(Qt::CTRL | Qt::Key_Comma);
    test::photograph(place.console.widget("settingsDialog"), "settings");
    QTest::keyClick(&place.console.widget("theme"), Qt::Key_End);
    QVERIFY(ui::isDark());
    QTest::keyClick(&place.console.widget("idleLimit"), Qt::Key_Up);
    QCOMPARE(place.console.keys().idleLimit(), std::chrono::minutes(6));
    QTest::keyClick(&place.console.widget("notifications"), Qt::Key_Space);

    const ui::Settings saved(file("settings.ini"));
    QCOMPARE(saved.scheme(), ui::Scheme::Dark);
    QCOMPARE(saved.idleLimit(), std::chrono::minutes(6));
    QVERIFY(!saved.notifies());

    QTest::keyClick(&place.console.widget("theme"), Qt::Key_Home);
    QVERIFY(!ui::isDark());
    QTest::keyClick(&place.console.widget("startAtLogin"), Qt::Key_Space);
    QVERIFY(place.autostart.isEnabled());
    QTest::keyClick(&place.console.widget("startAtLogin"), Qt::Key_Space);
    QVERIFY(!std::filesystem::exists(place.autostart.file()));
}

void DesktopTest::readsNonsenseAsTheDefaults()
{
    os::writeFile(file("nonsense.ini").toStdString(),
                  "theme=sepia\nidleMinutes=999999\n[layout]\ngeometry=@ByteArray(x)\npage=none\n");
    test::Workplace place(file("nonsense.ini"));
    QCOMPARE(place.settings.scheme(), ui::Scheme::System);
    QCOMPARE(place.console.keys().idleLimit(), ui::KeyHolder::defaultIdleLimit);
    QVERIFY(place.console.shows("queuePage"));
}

void DesktopTest::saysWhatItCannotSave()
{
    os::writeFile(file("plain").toStdString(), "");
    test::Workplace place(file("plain/console.ini"));
    place.press(Qt::CTRL | Qt::Key_Comma);
    QTest::keyClick(&place.console.widget("notifications"), Qt::Key_Space);
    VERIFY_CONTAINS(place.console.text("settingsProblem"), "console.ini cannot be written");

    std::filesystem::create_directories(place.autostart.file() / "obstacle");
    QTest::keyClick(&place.console.widget("startAtLogin"), Qt::Key_Space);
    VERIFY_CONTAINS(place.console.text("settingsProblem"), ".desktop cannot be changed");
    QVERIFY(!dynamic_cast<QCheckBox&>(place.console.widget("startAtLogin")).isChecked());
    test::photograph(place.console.widget("settingsDialog"), "settings-problem");
}

void DesktopTest::quotesTheCommandThatStartsItAtLogin()
{
    const ui::Autostart autostart("/opt/my tools/console", m_folder.path() / "$a\"%u\\\nb");
    autostart.setEnabled(true);
    const std::string entry = os::readFile(autostart.file());
    const std::string command = "Exec=\"/opt/my tools/console\" --background --socket \"" + m_folder.path().string() +
                                "/\\\\$a\\\\\"%%u\\\\\\\\\\nb\"\n";
    VERIFY_CONTAINS(entry.c_str(), command.c_str());
    os::writeFile(autostart.file(), entry + "Hidden=true\n");
    QVERIFY(!autostart.isEnabled());
}

void DesktopTest::followsTheDesktopIntoTheDark()
{
    const auto wrapped = [](const QVariant& value) { return QVariant::fromValue(QDBusVariant(value)); };
    test::BusService portal("org.freedesktop.portal.Desktop", "/org/freedesktop/portal/desktop");
    portal.answers["Read"] = {wrapped(wrapped(1U))};
    const test::Workplace place;
    EVENTUALLY(ui::isDark());
    portal.broadcast("org.freedesktop.portal.Settings", "SettingChanged",
                     {"org.freedesktop.appearance", "color-scheme", wrapped(0U)});
    EVENTUALLY(!ui::isDark());
}

void DesktopTest::outlinesEmptyControlsInTheDark()
{
    const auto contrastOf = [](QWidget&& control) {
        const QImage image = control.grab().toImage();
        int lightest = 0;
        for (int x = 0; x < image.width(); ++x) {
            lightest = std::max(lightest, image.pixelColor(x, image.height() / 2).lightness());
        }
        return lightest - control.palette().color(QPalette::Window).lightness();
    };
    ui::applyScheme(ui::Scheme::Dark);
    QVERIFY(contrastOf(QCheckBox()) > 30);
    QVERIFY(contrastOf(QRadioButton()) > 30);
    QVERIFY(contrastOf(QLineEdit()) > 30);
}

COUNTERSIGN_TEST(DesktopTest)
#include "DesktopTest.moc"

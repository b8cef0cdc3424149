#include "ui/desktop/Desktop.h"

#include "ui/desktop/SettingsDialog.h"

#include <QEvent>

namespace countersign::ui {

Desktop::Desktop(MainWindow& window, const GateLink& link, KeyHolder& keys, Settings& settings, Autostart autostart)
    : m_window(window)
    , m_autostart(std::move(autostart))
    , m_layout(window, settings)
    , m_announcer(link)
    , m_tray(window, link, keys)
{
    m_tray.setParent(this);
    const auto followScheme = [this, &settings] { useScheme(settings.scheme()); };
    const auto followSettings = [this, &settings, &keys] {
        m_announcer.setEnabled(settings.notifies());
        keys.setIdleLimit(settings.idleLimit());
    };
    followScheme();
    followSettings();
    connect(&settings, &Settings::schemeChanged, this, followScheme);
    connect(&settings, &Settings::changed, this, followSettings);
    connect(&m_session, &SessionWatch::operatorLeft, &keys, &KeyHolder::lock);
    connect(&m_announcer, &Announcer::chosen, &window, &MainWindow::presentRequest);

    QAction* openSettings = window.addCommand("&Settings…", QKeySequence(Qt::CTRL | Qt::Key_Comma));
    openSettings->setParent(this);
    connect(openSettings, &QAction::triggered, this,
            [this, &settings] { (new SettingsDialog(settings, m_autostart, &m_window))->open(); });
    window.installEventFilter(this);
}

void Desktop::startInBackground()
{
    if (!Tray::isSystemTrayAvailable()) {
        m_window.showMinimized();
    }
}

bool Desktop::eventFilter(QObject* /*watched*/, QEvent* event)
{
    if (event->type() == QEvent::Close && !Tray::isSystemTrayAvailable()) {
        emit closedForGood();
    }
    return false;
}

} // namespace countersign::ui

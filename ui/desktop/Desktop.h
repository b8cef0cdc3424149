#pragma once

#include "ui/desktop/Announcer.h"
#include "ui/desktop/Appearance.h"
#include "ui/desktop/Autostart.h"
#include "ui/desktop/LayoutMemory.h"
#include "ui/desktop/SessionWatch.h"
#include "ui/desktop/Tray.h"

namespace countersign::ui {

/// Joins a console to the operator's desktop session. All that it is given by reference must outlive it.
class Desktop : public QObject {
    Q_OBJECT

public:
    Desktop(MainWindow& window, const GateLink& link, KeyHolder& keys, Settings& settings, Autostart autostart);

    /// For this run, whatever the settings say.
    void useScheme(Scheme scheme) { m_appearance.choose(scheme); }

    /// Leaves the window in the tray, or minimised where there is none.
    void startInBackground();

signals:
    /// The window was closed, and there is no tray to bring it back from.
    void closedForGood();

protected:
    bool eventFilter(QObject* watched, QEvent* event) override;

private:
    MainWindow& m_window;
    Autostart m_autostart;
    Appearance m_appearance;
    LayoutMemory m_layout;
    SessionWatch m_session;
    Announcer m_announcer;
    Tray m_tray;
};

} // namespace countersign::ui

#pragma once

#include "ui/window/MainWindow.h"

#include <QMenu>
#include <QSystemTrayIcon>

namespace countersign::ui {

/// The icon in the desktop's tray: how many requests wait, or that the gate is lost.
class Tray : public QSystemTrayIcon {
public:
    Tray(MainWindow& window, const GateLink& link, KeyHolder& keys);
    ~Tray() override;

private:
    void refresh();

    const MainWindow& m_window;
    const GateLink& m_link;
    QMenu m_menu;
};

} // namespace countersign::ui

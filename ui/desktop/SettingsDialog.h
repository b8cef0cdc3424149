#pragma once

#include "ui/desktop/Autostart.h"
#include "ui/desktop/Settings.h"
#include "ui/style/Label.h"

#include <QDialog>

namespace countersign::ui {

/// Each change takes effect, and is saved, at once.
class SettingsDialog : public QDialog {
public:
    SettingsDialog(Settings& settings, const Autostart& autostart, QWidget* parent);

private:
    QWidget* makeTheme();
    QWidget* makeIdleLimit();
    QWidget* makeNotifications();
    QWidget* makeAutostart(const Autostart& autostart);
    void report(const std::optional<QString>& problem);

    Settings& m_settings;
    Label* m_problem;
};

} // namespace countersign::ui

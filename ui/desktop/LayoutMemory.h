#pragma once

#include "ui/desktop/Settings.h"
#include "ui/window/MainWindow.h"

#include <QSplitter>
#include <QTimer>

namespace countersign::ui {

/// Restores the window's geometry, its page and the width of each page's list. It saves them soon after each change,
/// since a logout may end the console without warning.
class LayoutMemory : public QObject {
public:
    LayoutMemory(MainWindow& window, Settings& settings);
    ~LayoutMemory() override;

protected:
    bool eventFilter(QObject* watched, QEvent* event) override;

private:
    void remember(QSplitter* splitter, const QString& page);
    void save();

    MainWindow& m_window;
    Settings& m_settings;
    QTimer m_pause;
};

} // namespace countersign::ui

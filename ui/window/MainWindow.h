#pragma once

#include "ui/keys/KeyHolder.h"
#include "ui/link/GateLink.h"

#include <QWidget>

class QStackedWidget;
class QTabBar;

namespace countersign::ui {

class Label;

/// The console. `link` and `keys` must outlive it.
class MainWindow : public QWidget {
public:
    MainWindow(GateLink& link, KeyHolder& keys);

protected:
    void paintEvent(QPaintEvent* event) override;

private:
    int addPage(const QString& title, QWidget* page);
    void showQueueSize(int undecided);
    void reportOutcome(const model::RequestSummary& summary);

    QTabBar* m_tabs;
    QStackedWidget* m_pages;
    Label* m_lastOutcome;
};

} // namespace countersign::ui

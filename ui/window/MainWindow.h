#pragma once

#include "ui/keys/KeyHolder.h"
#include "ui/link/GateLink.h"

#include <QWidget>

namespace countersign::ui {

class Label;
class TabBar;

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

    TabBar* m_tabs;
    Label* m_lastOutcome;
    /// The request that rules were last saved for. Its withdrawal is part of that, and no news.
    model::RequestId m_superseded;
};

} // namespace countersign::ui

#pragma once

#include "ui/keys/KeyHolder.h"
#include "ui/link/GateLink.h"

#include <QWidget>

class QMenu;

namespace countersign::ui {

class Label;
class QueuePage;
class TabBar;

/// The console. `link` and `keys` must outlive it.
class MainWindow : public QWidget {
    Q_OBJECT

public:
    MainWindow(GateLink& link, KeyHolder& keys);

    TabBar& tabs() const { return *m_tabs; }

    /// How many requests are undecided.
    int waiting() const { return m_waiting; }

    /// Adds an entry at the top of the window's menu.
    QAction* addCommand(const QString& text, const QKeySequence& keys);

    /// These take the focus, so they are only for when the operator asks.
    void present();
    void presentRequest(const model::RequestId& id);

signals:
    void waitingChanged();

protected:
    void paintEvent(QPaintEvent* event) override;

private:
    QWidget* makeMenuButton(KeyHolder& keys);
    int addPage(const QString& title, QWidget* page);
    void showQueueSize(int undecided);
    void reportOutcome(const model::RequestSummary& summary);

    TabBar* m_tabs;
    Label* m_lastOutcome;
    QMenu* m_menu;
    QueuePage* m_queue;
    int m_waiting = 0;
    /// The request that rules were last saved for. Its withdrawal is part of that, and no news.
    model::RequestId m_superseded;
};

} // namespace countersign::ui

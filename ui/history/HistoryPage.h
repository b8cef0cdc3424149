#pragma once

#include "model/History.h"
#include "ui/link/GateLink.h"

#include <QStackedWidget>

class QLineEdit;
class QPushButton;

namespace countersign::ui {

class Activity;
class EntryPane;
class ExportBar;
class FilterBar;
class HistoryModel;
class Timeline;

/// All that the ledger holds, newest first. It asks the gate for nothing while it is out of sight.
class HistoryPage : public QStackedWidget {
public:
    explicit HistoryPage(GateLink& link);

protected:
    void showEvent(QShowEvent* event) override;

private:
    QWidget* makeBrowser();
    QWidget* makeListColumn();
    QPushButton* makeExportButton();
    void connectFilters();
    void connectAnswers();

    void search();
    void refresh();
    void fetchChoices();
    void followConnection();
    void showStatus();
    Notice emptyNotice() const;

    GateLink& m_link;
    HistoryModel* m_lines;
    Activity* m_activity;
    Placeholder* m_disconnected;
    FilterBar* m_filters;
    QLineEdit* m_text;
    Timeline* m_timeline;
    Label* m_status;
    QPushButton* m_clear;
    QPushButton* m_reload;
    EntryPane* m_pane;
    ExportBar* m_export;
    QTimer m_typingPause;
    /// Absent until the first search of a connection.
    std::optional<model::HistoryFilter> m_filter;
    /// How many lines meet it, once that is known.
    std::optional<std::int64_t> m_total;
};

} // namespace countersign::ui

#pragma once

#include "ui/gaps/GapListModel.h"
#include "ui/keys/KeyHolder.h"
#include "ui/link/GateLink.h"

#include <QWidget>

#include <set>

class QComboBox;
class QListView;
class QPushButton;
class QStackedWidget;

namespace countersign::ui {

class Label;
class Placeholder;

/// What could not be verified or broke unreviewed, and what agents ask, until it is dealt with.
class GapsPage : public QWidget {
    Q_OBJECT

public:
    GapsPage(GateLink& link, KeyHolder& keys);

signals:
    void sizeChanged(int open);

protected:
    void paintEvent(QPaintEvent* event) override;

private:
    QWidget* makeBrowser();
    QLayout* makeCheckBar();
    void followGate();
    void followRequest(const model::RequestSummary& summary);
    void fetch();
    void refresh();
    void showSelected();
    void showNotice();

    GateLink& m_link;
    KeyHolder& m_keys;
    GapListModel* m_gaps;
    QListView* m_list;
    QStackedWidget* m_states;
    Placeholder* m_placeholder;
    QStackedWidget* m_detail;
    Label* m_hint;
    QPushButton* m_saveRule;
    QPushButton* m_answer;
    QPushButton* m_dismiss;
    Label* m_problem;
    QPushButton* m_retry;
    QComboBox* m_targets;
    QPushButton* m_check;
    std::optional<model::Gap> m_shown;
    /// A gap's request is reviewed again with its rule only while it is one of these.
    std::set<model::RequestId> m_pending;
    bool m_hasList = false;
    /// Why the last attempt to read the list failed, or empty.
    QString m_failure;
};

} // namespace countersign::ui

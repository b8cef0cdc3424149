#pragma once

#include "model/History.h"
#include "ui/link/GateLink.h"

namespace countersign::ui {

/// Counts the lines that meet a filter, over time. Like HistoryModel, it has one call open at most.
class Activity : public QObject {
    Q_OBJECT

public:
    Activity(GateLink& link, QObject* parent);

    /// An answer for an earlier filter is dropped.
    void count(model::HistoryFilter filter);

signals:
    void counted(const countersign::model::Timeline& timeline);
    void failed(const QString& problem);

private:
    void proceed();

    GateLink& m_link;
    model::HistoryFilter m_filter;
    bool m_isWanted = false;
    bool m_isCalling = false;
};

} // namespace countersign::ui

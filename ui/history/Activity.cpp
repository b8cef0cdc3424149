#include "ui/history/Activity.h"

#include <utility>

namespace countersign::ui {

Activity::Activity(GateLink& link, QObject* parent)
    : QObject(parent)
    , m_link(link)
{
}

void Activity::count(model::HistoryFilter filter)
{
    m_filter = std::move(filter);
    m_isWanted = true;
    proceed();
}

void Activity::proceed()
{
    constexpr std::size_t mostBars = 48;
    if (m_isCalling || !std::exchange(m_isWanted, false)) {
        return;
    }
    m_isCalling = true;
    m_link.call(control::GetTimeline{m_filter, mostBars}, this,
                [this, asked = m_filter](const control::ReplyBody& reply) {
                    m_isCalling = false;
                    const auto* timeline = std::get_if<model::Timeline>(&reply);
                    if (asked == m_filter && timeline != nullptr) {
                        emit counted(*timeline);
                    } else if (asked == m_filter) {
                        emit failed(failureText(reply));
                    }
                    proceed();
                });
}

} // namespace countersign::ui

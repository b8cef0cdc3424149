#include "ui/desktop/Announcer.h"

#include "report/Visible.h"
#include "ui/style/Wording.h"

#include <algorithm>
#include <span>

namespace countersign::ui {
namespace {

constexpr std::chrono::milliseconds burstPause{500};
constexpr std::size_t mostAnnouncedLines = 3;
constexpr std::size_t longestAnnouncedName = 40;

QString announcedLine(const model::RequestSummary& summary)
{
    const auto name = [](const std::string& text) { return toQt(report::visibleExcerpt(text, longestAnnouncedName)); };
    return dotted({name(summary.agent) + " on " + name(summary.target), name(summary.environment),
                   toQt(model::nameOf(summary.statementClass)),
                   summary.verdict == model::Verdict::Violated ? "violates the access rules" : ""});
}

Notification::Content announcementOf(std::span<const model::RequestSummary> news)
{
    QStringList lines;
    for (const model::RequestSummary& summary : news.first(std::min(news.size(), mostAnnouncedLines))) {
        lines << announcedLine(summary);
    }
    if (news.size() > mostAnnouncedLines) {
        lines << QString("and %1 more").arg(news.size() - mostAnnouncedLines);
    }
    return {news.size() == 1 ? QString("A request is waiting for you")
                             : QString("%1 requests are waiting for you").arg(news.size()),
            lines.join('\n')};
}

} // namespace

Announcer::Announcer(const GateLink& link)
{
    m_pause.setSingleShot(true);
    connect(&m_pause, &QTimer::timeout, this, &Announcer::publish);
    connect(&link, &GateLink::subscribed, this, &Announcer::catchUp);
    connect(&link, &GateLink::changed, this, &Announcer::follow);
    connect(&m_notification, &Notification::dismissed, this, [this] {
        // What came during the pause has not been shown yet.
        if (!m_pause.isActive()) {
            clear();
        }
    });
    connect(&m_notification, &Notification::activated, this, [this] {
        if (!m_news.empty()) {
            const model::RequestId oldest = m_news.front().id;
            clear();
            emit chosen(oldest);
        }
    });
}

void Announcer::setEnabled(bool isEnabled)
{
    m_isEnabled = isEnabled;
    if (!isEnabled) {
        clear();
    }
}

void Announcer::catchUp(const std::vector<model::RequestSummary>& newestFirst)
{
    for (const model::RequestId& id : std::set(m_known)) {
        if (std::ranges::find(newestFirst, id, &model::RequestSummary::id) == newestFirst.end()) {
            drop(id);
        }
    }
    std::for_each(newestFirst.rbegin(), newestFirst.rend(), [this](const auto& summary) { follow(summary); });
}

void Announcer::follow(const model::RequestSummary& summary)
{
    if (summary.state != model::RequestState::Pending) {
        drop(summary.id);
    } else if (m_known.insert(summary.id).second && m_isEnabled) {
        m_news.push_back(summary);
        if (!m_pause.isActive()) {
            m_pause.start(burstPause);
        }
    }
}

void Announcer::drop(const model::RequestId& id)
{
    m_known.erase(id);
    if (std::erase_if(m_news, [&id](const auto& summary) { return summary.id == id; }) > 0 && !m_pause.isActive()) {
        publish();
    }
}

void Announcer::publish()
{
    if (m_news.empty()) {
        m_notification.withdraw();
    } else {
        m_notification.show(announcementOf(m_news));
    }
}

void Announcer::clear()
{
    m_news.clear();
    publish();
}

} // namespace countersign::ui

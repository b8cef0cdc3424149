#include "ui/history/Timeline.h"

#include "ui/history/HistoryWording.h"
#include "ui/history/Period.h"
#include "ui/style/Theme.h"
#include "ui/style/Wording.h"

#include <QKeyEvent>
#include <QPainter>

#include <algorithm>
#include <cmath>
#include <utility>

namespace countersign::ui {
namespace {

QString barText(const Timeline::Bar& bar)
{
    return periodText(bar.start, bar.end) + ": " + entriesText(bar.count);
}

} // namespace

Timeline::Timeline()
{
    setAccessibleName("Timeline of activity");
    setToolTip("Click or drag to narrow the time. Arrow keys, Shift and Enter do the same, and Backspace goes back.");
    setFocusPolicy(Qt::StrongFocus);
    setMouseTracking(true);
    setFixedHeight(3 * fontMetrics().height() + smallGap);
}

void Timeline::setActivity(const model::Timeline& activity)
{
    const std::vector<Bar> before = std::exchange(m_bars, {});
    os::Time start = activity.start;
    for (const std::int64_t count : activity.counts) {
        m_bars.push_back({start, start + activity.step, count});
        start += activity.step;
    }
    const bool hasGrown = !before.empty() && m_bars.size() >= before.size() && m_bars[0].start == before[0].start &&
                          m_bars[0].end == before[0].end;
    if (!hasGrown) {
        m_anchor = m_cursor = std::max(0, lastBar());
    }
    m_notice = "No activity";
    setAccessibleDescription(m_bars.empty() ? m_notice : barText(marked()));
    update();
}

void Timeline::setNotice(const QString& text)
{
    m_bars.clear();
    m_notice = text;
    setAccessibleDescription(text);
    update();
}

QRect Timeline::plot() const
{
    return rect().adjusted(0, 0, 0, -fontMetrics().height() - textInset);
}

/// A young ledger has a bar or two, which would otherwise fill the whole width.
int Timeline::slotCount() const
{
    return std::max(lastBar() + 1, 16);
}

QRect Timeline::areaOf(int bar) const
{
    const int left = width() * bar / slotCount();
    return {left, 0, width() * (bar + 1) / slotCount() - left, plot().height()};
}

int Timeline::barAt(int x) const
{
    return std::clamp(x * slotCount() / std::max(1, width()), 0, lastBar());
}

Timeline::Bar Timeline::marked() const
{
    const auto first = m_bars.begin() + std::min(m_anchor, m_cursor);
    const auto last = m_bars.begin() + std::max(m_anchor, m_cursor);
    Bar sum{first->start, last->end};
    std::for_each(first, last + 1, [&sum](const Bar& bar) { sum.count += bar.count; });
    return sum;
}

void Timeline::pointAt(int bar, bool extends)
{
    m_cursor = std::clamp(bar, 0, lastBar());
    m_anchor = extends ? m_anchor : m_cursor;
    setAccessibleDescription(barText(marked()));
    update();
}

void Timeline::paintEvent(QPaintEvent* /*event*/)
{
    QPainter painter(this);
    painter.fillRect(0, plot().bottom() + 1, width(), 1, hasFocus() ? inkOf(Tone::Neutral) : ruleColor());
    painter.setPen(inkOf(Tone::Muted));
    if (m_bars.empty()) {
        painter.drawText(plot(), Qt::AlignCenter, fontMetrics().elidedText(m_notice, Qt::ElideRight, width()));
        return;
    }
    const bool isMarking = hasFocus() || underMouse();
    paintBars(painter, isMarking);
    const QString caption = isMarking ? barText(marked()) : periodText(m_bars.front().start, m_bars.back().end);
    painter.setPen(inkOf(isMarking ? Tone::Neutral : Tone::Muted));
    painter.drawText(rect(), Qt::AlignBottom | Qt::AlignLeft,
                     fontMetrics().elidedText(caption, Qt::ElideLeft, width()));
}

void Timeline::paintBars(QPainter& painter, bool isMarking) const
{
    const QRect mark = isMarking ? areaOf(m_anchor).united(areaOf(m_cursor)) : QRect();
    painter.fillRect(mark, washOf(Tone::Muted));
    QColor quiet = inkOf(Tone::Muted);
    quiet.setAlphaF(0.55F);
    const auto most = static_cast<double>(std::ranges::max(m_bars, {}, &Bar::count).count);
    int index = 0;
    for (const Bar& bar : m_bars) {
        QRect area = areaOf(index++).adjusted(1, 0, -1, 0);
        if (bar.count > 0) {
            // By the square root, so that one refusal stays in sight beside ten thousand reads.
            const double height = std::sqrt(static_cast<double>(bar.count) / most) * area.height();
            area.setTop(area.bottom() + 1 - std::max(textInset, qRound(height)));
            painter.fillRect(area, mark.intersects(area) ? inkOf(Tone::Neutral) : quiet);
        }
    }
}

void Timeline::mousePressEvent(QMouseEvent* event)
{
    if (!m_bars.empty() && event->button() == Qt::LeftButton) {
        pointAt(barAt(event->position().toPoint().x()), false);
    }
}

void Timeline::mouseMoveEvent(QMouseEvent* event)
{
    if (!m_bars.empty()) {
        pointAt(barAt(event->position().toPoint().x()), event->buttons().testFlag(Qt::LeftButton));
    }
}

void Timeline::mouseReleaseEvent(QMouseEvent* event)
{
    if (!m_bars.empty() && event->button() == Qt::LeftButton) {
        pointAt(barAt(event->position().toPoint().x()), true);
        emit narrowed(marked().start, marked().end);
    }
}

void Timeline::leaveEvent(QEvent* /*event*/)
{
    update();
}

void Timeline::keyPressEvent(QKeyEvent* event)
{
    const int key = event->key();
    const bool extends = event->modifiers().testFlag(Qt::ShiftModifier);
    if (key == Qt::Key_Backspace || key == Qt::Key_Escape) {
        emit widened();
    } else if (m_bars.empty()) {
        event->ignore();
    } else if (key == Qt::Key_Left || key == Qt::Key_Right) {
        pointAt(m_cursor + (key == Qt::Key_Left ? -1 : 1), extends);
    } else if (key == Qt::Key_Home || key == Qt::Key_End) {
        pointAt(key == Qt::Key_Home ? 0 : lastBar(), extends);
    } else if (key == Qt::Key_Return || key == Qt::Key_Enter || key == Qt::Key_Space) {
        emit narrowed(marked().start, marked().end);
    } else {
        QWidget::keyPressEvent(event);
    }
}

} // namespace countersign::ui

#include "ui/queue/RequestDelegate.h"

#include "model/Names.h"
#include "report/Wording.h"
#include "ui/style/Wording.h"

#include <QPainter>

namespace countersign::ui {
namespace {

constexpr int lineGap = 4;
constexpr int markWidth = 3;

struct Standing {
    QString text;
    Tone tone;
};

Standing standingOf(const model::RequestSummary& summary)
{
    if (summary.state == model::RequestState::Reviewing) {
        return {"Reviewing…", Tone::Muted};
    }
    if (summary.state != model::RequestState::Pending) {
        return {toQt(report::stateText(summary.state)), toneOf(summary.state)};
    }
    if (summary.verdict == model::Verdict::Violated) {
        return {toQt(report::verdictText(*summary.verdict)), Tone::Danger};
    }
    QString name = toQt(model::nameOf(summary.statementClass));
    name[0] = name[0].toUpper();
    return {name, toneOf(summary.statementClass)};
}

QString timeOf(const model::RequestSummary& summary)
{
    return model::isUndecided(summary.state) ? toQt(report::timeLeft(summary.expires, os::now()))
                                             : localTime(summary.created);
}

void drawElided(QPainter& painter, const QRect& line, const QString& text, Tone tone,
                Qt::Alignment side = Qt::AlignLeft)
{
    painter.setPen(inkOf(tone));
    painter.drawText(line, static_cast<int>(side | Qt::AlignVCenter),
                     painter.fontMetrics().elidedText(text, Qt::ElideRight, line.width()));
}

} // namespace

RequestDelegate::RequestDelegate(const RequestListModel& requests, QObject* parent)
    : QStyledItemDelegate(parent)
    , m_requests(requests)
{
}

void RequestDelegate::paint(QPainter* painter, const QStyleOptionViewItem& option, const QModelIndex& index) const
{
    const model::RequestSummary& summary = m_requests.summaryAt(index.row());
    const QRect& area = option.rect;
    painter->save();
    painter->setLayoutDirection(Qt::LeftToRight);
    if (option.state.testFlag(QStyle::State_Selected)) {
        const bool hasFocus = option.state.testFlag(QStyle::State_HasFocus);
        painter->fillRect(area, washOf(Tone::Muted));
        painter->fillRect(area.left(), area.top(), markWidth, area.height(),
                          inkOf(hasFocus ? Tone::Neutral : Tone::Muted));
    }
    painter->fillRect(area.left(), area.bottom(), area.width(), 1, ruleColor());

    const int lineHeight = option.fontMetrics.height();
    QRect line(area.left() + gap + markWidth, area.top() + gap, area.width() - 2 * gap - markWidth, lineHeight);
    painter->setFont(m_requests.hasTitleAt(index.row()) ? boldened(option.font) : codeFont());
    drawElided(*painter, line, index.data().toString(), Tone::Neutral);

    painter->setFont(option.font);
    line.translate(0, lineHeight + lineGap);
    drawElided(*painter, line,
               dotted({visibleText(summary.target), visibleText(summary.environment), visibleText(summary.agent)}),
               Tone::Muted);

    line.translate(0, lineHeight + lineGap);
    const Standing standing = standingOf(summary);
    drawElided(*painter, line, standing.text, standing.tone);
    line.setLeft(line.left() + option.fontMetrics.horizontalAdvance(standing.text) + smallGap);
    drawElided(*painter, line, timeOf(summary), Tone::Muted, Qt::AlignRight);
    painter->restore();
}

QSize RequestDelegate::sizeHint(const QStyleOptionViewItem& option, const QModelIndex& /*index*/) const
{
    return {0, 3 * option.fontMetrics.height() + 2 * lineGap + 2 * gap};
}

} // namespace countersign::ui

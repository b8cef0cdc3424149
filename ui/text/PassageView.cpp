#include "ui/text/PassageView.h"

#include <QAbstractTextDocumentLayout>
#include <QKeyEvent>
#include <QPainter>
#include <QScrollBar>
#include <QTextBlock>
#include <QtMath>

#include <algorithm>

namespace countersign::ui {

PassageView::PassageView(Passages passages)
    : m_passages(std::move(passages))
{
    setReadOnly(true);
    setUndoRedoEnabled(false);
    setTextInteractionFlags(Qt::TextSelectableByMouse);
    setFocusPolicy(Qt::StrongFocus);
    setFrameShape(QFrame::NoFrame);
    document()->setDocumentMargin(textInset);

    QTextOption option = document()->defaultTextOption();
    option.setWrapMode(QTextOption::WrapAtWordBoundaryOrAnywhere);
    // A line that starts with Hebrew or Arabic would otherwise run from the right.
    option.setTextDirection(Qt::LeftToRight);
    option.setTabStopDistance(4 * QFontMetricsF(codeFont()).horizontalAdvance(' '));
    document()->setDefaultTextOption(option);

    for (std::size_t index = 0; index < m_passages.size(); ++index) {
        if (m_passages[index].mustBeSeen) {
            m_unseen.insert(m_unseen.end(), index);
        }
    }
    m_nextSlice.setSingleShot(true);
    connect(&m_nextSlice, &QTimer::timeout, this, &PassageView::typesetMore);
    connect(document()->documentLayout(), &QAbstractTextDocumentLayout::documentSizeChanged, this,
            [this](const QSizeF& size) { emit textHeightChanged(qCeil(size.height())); });
    measureMargin();
    typeset();
}

void PassageView::measureMargin()
{
    // Measuring is slow, and there can be many thousands of passages. They share few words, and the last number is
    // the widest.
    std::set<QString> labels;
    std::set<QString> badges;
    QString lastNumber;
    for (const Passage& passage : m_passages) {
        if (passage.badge) {
            badges.insert(passage.badge->text);
            lastNumber = passage.label;
        } else if (!passage.label.isEmpty()) {
            labels.insert(passage.label);
        }
    }
    m_badgeLeft = badges.empty() ? 0 : fontMetrics().horizontalAdvance(lastNumber) + gap;
    labels.merge(badges);
    for (const QString& word : labels) {
        m_marginWidth = std::max(m_marginWidth, m_badgeLeft + fontMetrics().horizontalAdvance(word) + pageMargin);
    }
}

void PassageView::typeset()
{
    m_typesetter.emplace(document(), m_passages, m_marginWidth);
    m_typesetter->appendSlice();
    setTextCursor(QTextCursor(document()));
    planNextSlice();
}

void PassageView::typesetMore()
{
    m_typesetter->appendSlice();
    scrollToDestination();
    if (m_typesetter->isDone()) {
        viewport()->update();
    }
    planNextSlice();
}

/// A tab that nobody opens costs no more than its first slice.
void PassageView::planNextSlice()
{
    if (isVisible() && !m_typesetter->isDone()) {
        m_nextSlice.start(0);
    }
}

void PassageView::showEvent(QShowEvent* event)
{
    QTextEdit::showEvent(event);
    planNextSlice();
}

void PassageView::reveal(std::size_t passage)
{
    m_destination = passage;
    scrollToDestination();
}

void PassageView::revealEnd()
{
    reveal(m_passages.size());
}

void PassageView::scrollToDestination()
{
    if (!m_destination) {
        return;
    }
    const QTextBlock block = m_typesetter->firstBlockOf(*m_destination);
    if (!block.isValid() && !m_typesetter->isDone()) {
        return;
    }
    m_destination.reset();
    // Long text is laid out bit by bit, and the scroll bar reaches only as far as that has come.
    const int end = qCeil(document()->size().height());
    verticalScrollBar()->setMaximum(std::max(0, end - viewport()->height()));
    verticalScrollBar()->setValue(
        block.isValid() ? qFloor(document()->documentLayout()->blockBoundingRect(block).top()) - textInset : end);
}

void PassageView::paintEvent(QPaintEvent* event)
{
    QTextEdit::paintEvent(event);
    QPainter painter(viewport());
    bool hasShownMore = false;
    for (QTextBlock block = cursorForPosition({0, 0}).block(); block.isValid(); block = block.next()) {
        const QRectF area =
            document()->documentLayout()->blockBoundingRect(block).translated(0, -verticalScrollBar()->value());
        if (area.top() > viewport()->height()) {
            break;
        }
        paintMargin(painter, block, area);
        hasShownMore = noteShown(block, area) || hasShownMore;
    }
    if (hasShownMore) {
        QMetaObject::invokeMethod(this, &PassageView::moreShown, Qt::QueuedConnection);
    }
}

/// Returns whether that is news.
bool PassageView::noteShown(const QTextBlock& block, const QRectF& area)
{
    const int bottom = viewport()->height();
    const bool showsStart = block.userState() >= 0 && area.top() >= 0 && area.top() + fontMetrics().ascent() <= bottom;
    const bool showsEnd = m_typesetter->isDone() && !block.next().isValid() && area.bottom() <= bottom;
    const bool isNewStart = showsStart && m_unseen.erase(static_cast<std::size_t>(block.userState())) > 0;
    return (showsEnd && !std::exchange(m_hasShownEnd, true)) || isNewStart;
}

void PassageView::paintMargin(QPainter& painter, const QTextBlock& block, const QRectF& area) const
{
    if (block.userState() < 0 || block.layout()->lineCount() == 0) {
        return;
    }
    const Passage& passage = m_passages.at(static_cast<std::size_t>(block.userState()));
    if (passage.startsSection && block.userState() > 0) {
        painter.fillRect(QRect(0, qRound(area.top()) - gapAbove(passage) / 2, viewport()->width(), 1), ruleColor());
    }
    const qreal baseline = area.top() + block.layout()->lineAt(0).ascent();
    painter.setPen(inkOf(Tone::Muted));
    painter.drawText(QPointF(textInset + (passage.badge ? 0 : m_badgeLeft), baseline), passage.label);
    if (passage.badge) {
        painter.setPen(inkOf(passage.badge->ink));
        painter.drawText(QPointF(textInset + m_badgeLeft, baseline), passage.badge->text);
    }
}

void PassageView::keyPressEvent(QKeyEvent* event)
{
    if (event->key() == Qt::Key_End) {
        revealEnd();
    } else {
        QTextEdit::keyPressEvent(event);
    }
}

void PassageView::changeEvent(QEvent* event)
{
    QTextEdit::changeEvent(event);
    if (event->type() == QEvent::PaletteChange && m_typesetter) {
        const int position = verticalScrollBar()->value();
        typeset();
        verticalScrollBar()->setValue(position);
    }
}

} // namespace countersign::ui

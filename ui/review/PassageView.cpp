#include "ui/review/PassageView.h"

#include "report/Visible.h"
#include "ui/style/Wording.h"

#include <QAbstractTextDocumentLayout>
#include <QApplication>
#include <QKeyEvent>
#include <QPainter>
#include <QScrollBar>
#include <QTextBlock>
#include <QtMath>

namespace countersign::ui {
namespace {

/// Qt lays a block out all at once, so a line of megabytes is cut into several.
constexpr qsizetype longestBlock = 8192;
constexpr int sectionGap = pageMargin;

QTextCharFormat formatOf(const Span& span, const QFont& font)
{
    QTextCharFormat format;
    format.setFont(span.emphasis == Emphasis::Code ? codeFont() : font);
    format.setForeground(inkOf(span.ink));
    format.setFontWeight(span.emphasis == Emphasis::Bold ? QFont::Bold : QFont::Normal);
    format.setFontItalic(span.emphasis == Emphasis::Italic);
    if (span.emphasis == Emphasis::Shaded || span.emphasis == Emphasis::Code) {
        format.setBackground(washOf(Tone::Muted));
    }
    return format;
}

class Typesetter {
public:
    Typesetter(QTextDocument* document, int marginWidth)
        : m_cursor(document)
        , m_marginWidth(marginWidth)
    {
        m_cursor.beginEditBlock();
    }
    Typesetter(const Typesetter&) = delete;
    Typesetter& operator=(const Typesetter&) = delete;
    ~Typesetter() { m_cursor.endEditBlock(); }

    /// The passage's first block keeps its index as its user state.
    void append(const Passage& passage, int index)
    {
        m_lineFormat = {};
        m_lineFormat.setLeftMargin(m_marginWidth);
        if (passage.wash) {
            m_lineFormat.setBackground(washOf(*passage.wash));
        }
        QTextBlockFormat first = m_lineFormat;
        if (index > 0) {
            first.setTopMargin(passage.startsSection ? sectionGap : passage.label.isEmpty() ? 0 : smallGap);
            m_cursor.insertBlock();
        }
        m_cursor.setBlockFormat(first);
        m_cursor.block().setUserState(index);

        const QFont font = passage.face == Passage::Face::Code ? codeFont() : QApplication::font();
        for (const Span& span : passage.spans) {
            appendMarked(span.text, formatOf(span, font));
        }
    }

private:
    void appendMarked(QStringView text, const QTextCharFormat& format)
    {
        static const QString open = toQt(report::markerOpen);
        static const QString close = toQt(report::markerClose);
        QTextCharFormat marker = format;
        marker.setForeground(inkOf(Tone::Caution));
        marker.setBackground(washOf(Tone::Caution));
        for (qsizetype start = text.indexOf(open); start >= 0; start = text.indexOf(open)) {
            const qsizetype closing = text.indexOf(close, start);
            const qsizetype end = closing < 0 ? text.size() : closing + close.size();
            appendLines(text.first(start), format);
            appendLines(text.sliced(start, end - start), marker);
            text = text.sliced(end);
        }
        appendLines(text, format);
    }

    void appendLines(QStringView text, const QTextCharFormat& format)
    {
        while (!text.isEmpty()) {
            if (text.front() == '\n' || m_cursor.block().length() > longestBlock) {
                m_cursor.insertBlock(m_lineFormat, format);
                text = text.sliced(text.front() == '\n' ? 1 : 0);
                continue;
            }
            QStringView line = text.left(longestBlock);
            if (const qsizetype end = line.indexOf('\n'); end >= 0) {
                line.truncate(end);
            } else if (line.size() < text.size() && line.back().isHighSurrogate()) {
                line.chop(1);
            }
            m_cursor.insertText(line.toString(), format);
            text = text.sliced(line.size());
        }
    }

    QTextCursor m_cursor;
    int m_marginWidth;
    QTextBlockFormat m_lineFormat;
};

} // namespace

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

    for (const Passage& passage : m_passages) {
        if (!passage.label.isEmpty()) {
            m_marginWidth = std::max(m_marginWidth, fontMetrics().horizontalAdvance(passage.label) + pageMargin);
        }
    }
    connect(document()->documentLayout(), &QAbstractTextDocumentLayout::documentSizeChanged, this,
            [this](const QSizeF& size) { emit textHeightChanged(qCeil(size.height())); });
    typeset();
}

void PassageView::typeset()
{
    document()->clear();
    Typesetter typesetter(document(), m_marginWidth);
    int index = 0;
    for (const Passage& passage : m_passages) {
        typesetter.append(passage, index++);
    }
    QTextCursor start(document());
    start.setKeepPositionOnInsert(true);
    setTextCursor(start);
}

void PassageView::paintEvent(QPaintEvent* event)
{
    QTextEdit::paintEvent(event);
    QPainter painter(viewport());
    for (QTextBlock block = cursorForPosition({0, 0}).block(); block.isValid(); block = block.next()) {
        const QRectF area =
            document()->documentLayout()->blockBoundingRect(block).translated(0, -verticalScrollBar()->value());
        if (area.top() > viewport()->height()) {
            break;
        }
        paintMargin(painter, block, area);
        if (!block.next().isValid() && area.bottom() <= viewport()->height() && !std::exchange(m_hasShownEnd, true)) {
            QMetaObject::invokeMethod(this, &PassageView::endShown, Qt::QueuedConnection);
        }
    }
}

void PassageView::paintMargin(QPainter& painter, const QTextBlock& block, const QRectF& area) const
{
    if (block.userState() < 0 || block.layout()->lineCount() == 0) {
        return;
    }
    const Passage& passage = m_passages.at(static_cast<std::size_t>(block.userState()));
    if (passage.startsSection && block.userState() > 0) {
        painter.fillRect(QRect(0, qRound(area.top()) - sectionGap / 2, viewport()->width(), 1), ruleColor());
    }
    painter.setPen(inkOf(Tone::Muted));
    painter.drawText(QPointF(textInset, area.top() + block.layout()->lineAt(0).ascent()), passage.label);
}

void PassageView::keyPressEvent(QKeyEvent* event)
{
    if (event->key() == Qt::Key_End) {
        // Long text is laid out bit by bit, and the scroll bar reaches only as far as that has come.
        const int end = qCeil(document()->size().height());
        verticalScrollBar()->setMaximum(std::max(0, end - viewport()->height()));
        verticalScrollBar()->setValue(end);
    } else {
        QTextEdit::keyPressEvent(event);
    }
}

void PassageView::changeEvent(QEvent* event)
{
    QTextEdit::changeEvent(event);
    if (event->type() == QEvent::PaletteChange) {
        typeset();
    }
}

} // namespace countersign::ui

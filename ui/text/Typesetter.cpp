#include "ui/text/Typesetter.h"

#include "report/Visible.h"
#include "ui/style/Wording.h"

#include <QApplication>
#include <QTextBlock>
#include <QTextDocument>

#include <algorithm>

namespace countersign::ui {
namespace {

/// Qt lays a block out all at once, so a line of megabytes is cut into several.
constexpr qsizetype longestBlock = 4096;

/// In characters. Each change of format or line costs about as much as `pieceCost` of them.
constexpr qsizetype sliceSize = 16'384;
constexpr qsizetype pieceCost = 16;

QTextCharFormat formatOf(const Span& span, const QFont& font, bool isMarker)
{
    QTextCharFormat format;
    format.setFont(font);
    format.setForeground(inkOf(isMarker ? Tone::Caution : span.ink));
    format.setFontWeight(span.emphasis == Emphasis::Bold ? QFont::Bold : QFont::Normal);
    format.setFontItalic(span.emphasis == Emphasis::Italic);
    if (isMarker || span.emphasis == Emphasis::Shaded || span.emphasis == Emphasis::Code) {
        format.setBackground(washOf(isMarker ? Tone::Caution : Tone::Muted));
    }
    return format;
}

const QChar markerOpening = toQt(report::markerOpen).front();
const QChar markerClosing = toQt(report::markerClose).front();

/// The start of `text`, as far as it is one line in one format. It is never empty.
QStringView firstPiece(QStringView text)
{
    const qsizetype most = std::min(text.size(), longestBlock);
    qsizetype size = 1;
    while (size < most && text[size] != '\n' && text[size] != markerOpening && text[size - 1] != markerClosing) {
        ++size;
    }
    return text.first(size < text.size() && text[size].isLowSurrogate() ? size + 1 : size);
}

} // namespace

int gapAbove(const Passage& passage)
{
    if (passage.startsSection) {
        return passage.badge ? gap : pageMargin;
    }
    return passage.label.isEmpty() ? 0 : smallGap;
}

Typesetter::Typesetter(QTextDocument* document, const Passages& passages, int marginWidth)
    : m_passages(passages)
    , m_marginWidth(marginWidth)
{
    document->clear();
    m_cursor = QTextCursor(document);
}

void Typesetter::appendSlice()
{
    m_cursor.beginEditBlock();
    for (qsizetype used = 0; used < sliceSize && !isDone();) {
        used += advance();
    }
    m_cursor.endEditBlock();
}

QTextBlock Typesetter::firstBlockOf(std::size_t passage) const
{
    return passage < m_firstBlocks.size() ? m_cursor.document()->findBlockByNumber(m_firstBlocks[passage])
                                          : QTextBlock();
}

qsizetype Typesetter::advance()
{
    const Passage& passage = m_passages[m_passage];
    if (m_firstBlocks.size() == m_passage) {
        begin(passage);
        return pieceCost;
    }
    if (m_span == passage.spans.size()) {
        ++m_passage;
        m_span = 0;
    } else if (m_offset < passage.spans[m_span].text.size()) {
        return pieceCost + appendPiece(passage.spans[m_span], passage.face);
    } else {
        ++m_span;
        m_offset = 0;
        m_isInMarker = false;
    }
    return 0;
}

void Typesetter::begin(const Passage& passage)
{
    m_lineFormat = {};
    m_lineFormat.setLeftMargin(m_marginWidth);
    if (passage.wash) {
        m_lineFormat.setBackground(washOf(*passage.wash));
    }
    QTextBlockFormat first = m_lineFormat;
    if (m_passage > 0) {
        first.setTopMargin(gapAbove(passage));
        m_cursor.insertBlock();
    }
    m_cursor.setBlockFormat(first);
    m_cursor.block().setUserState(static_cast<int>(m_passage));
    m_firstBlocks.push_back(m_cursor.blockNumber());
}

qsizetype Typesetter::appendPiece(const Span& span, Passage::Face face)
{
    const QStringView rest = QStringView(span.text).sliced(m_offset);
    const bool isCode = face == Passage::Face::Code || span.emphasis == Emphasis::Code;
    m_isInMarker = m_isInMarker || rest.front() == markerOpening;
    const QTextCharFormat format = formatOf(span, isCode ? m_codeFont : QApplication::font(), m_isInMarker);
    if (rest.front() == '\n' || m_cursor.block().length() > longestBlock) {
        m_cursor.insertBlock(m_lineFormat, format);
        m_offset += rest.front() == '\n' ? 1 : 0;
        return 0;
    }
    const QStringView piece = firstPiece(rest);
    m_cursor.insertText(piece.toString(), format);
    m_offset += piece.size();
    m_isInMarker = m_isInMarker && piece.back() != markerClosing;
    return piece.size();
}

} // namespace countersign::ui

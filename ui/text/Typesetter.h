#pragma once

#include "ui/text/Passage.h"

#include <QTextCursor>

namespace countersign::ui {

/// The room between a passage and the one before it.
int gapAbove(const Passage& passage);

/// Writes passages into a document a slice at a time, so that megabytes of SQL leave the window alive.
/// The first block of each passage has that passage's index as its user state.
class Typesetter {
public:
    /// Empties `document`. `passages` must outlive the typesetter.
    Typesetter(QTextDocument* document, const Passages& passages, int marginWidth);

    void appendSlice();
    bool isDone() const { return m_passage == m_passages.size(); }

    /// Invalid until that passage has been begun.
    QTextBlock firstBlockOf(std::size_t passage) const;

private:
    /// Both return how much of a slice they have used up.
    qsizetype advance();
    qsizetype appendPiece(const Span& span, Passage::Face face);
    void begin(const Passage& passage);

    const Passages& m_passages;
    const int m_marginWidth;
    const QFont m_codeFont = codeFont();
    QTextCursor m_cursor;
    QTextBlockFormat m_lineFormat;
    std::vector<int> m_firstBlocks;
    std::size_t m_passage = 0;
    std::size_t m_span = 0;
    qsizetype m_offset = 0;
    bool m_isInMarker = false;
};

} // namespace countersign::ui

#pragma once

#include "ui/review/Passage.h"

#include <QTextEdit>

namespace countersign::ui {

/// Draws passages as plain text. Every line wraps, so nothing lies out of sight to the side.
class PassageView : public QTextEdit {
    Q_OBJECT

public:
    explicit PassageView(Passages passages);

    /// Whether the last line has been on the screen.
    bool hasShownEnd() const { return m_hasShownEnd; }

signals:
    void endShown();
    void textHeightChanged(int height);

protected:
    /// The first block of each has its index as its user state.
    const Passages& passages() const { return m_passages; }

    void paintEvent(QPaintEvent* event) override;
    void keyPressEvent(QKeyEvent* event) override;
    void changeEvent(QEvent* event) override;

private:
    void typeset();
    void paintMargin(QPainter& painter, const QTextBlock& block, const QRectF& area) const;

    Passages m_passages;
    int m_marginWidth = 0;
    bool m_hasShownEnd = false;
};

} // namespace countersign::ui

#pragma once

#include "ui/text/Typesetter.h"

#include <QTextEdit>
#include <QTimer>

#include <set>

namespace countersign::ui {

/// Draws passages as plain text. Every line wraps, so nothing lies out of sight to the side.
class PassageView : public QTextEdit {
    Q_OBJECT

public:
    explicit PassageView(Passages passages);

    /// The first block of each has its index as its user state.
    const Passages& passages() const { return m_passages; }

    /// Whether the last line has been on the screen.
    bool hasShownEnd() const { return m_hasShownEnd; }

    /// The passages that must be seen, and whose first line has not been on the screen.
    const std::set<std::size_t>& unseen() const { return m_unseen; }

    /// Both scroll there, as soon as the text has come that far.
    void reveal(std::size_t passage);
    void revealEnd();

signals:
    /// `hasShownEnd` or `unseen` has changed.
    void moreShown();
    void textHeightChanged(int height);

protected:
    void paintEvent(QPaintEvent* event) override;
    void keyPressEvent(QKeyEvent* event) override;
    void changeEvent(QEvent* event) override;
    void showEvent(QShowEvent* event) override;

private:
    void measureMargin();
    void typeset();
    void typesetMore();
    void planNextSlice();
    void scrollToDestination();
    bool noteShown(const QTextBlock& block, const QRectF& area);
    void paintMargin(QPainter& painter, const QTextBlock& block, const QRectF& area) const;

    const Passages m_passages;
    std::optional<Typesetter> m_typesetter;
    QTimer m_nextSlice;
    /// The passage to scroll to. One past the last stands for the end.
    std::optional<std::size_t> m_destination;
    int m_marginWidth = 0;
    int m_badgeLeft = 0;
    std::set<std::size_t> m_unseen;
    bool m_hasShownEnd = false;
};

} // namespace countersign::ui

#pragma once

#include "ui/review/Review.h"

#include <QWidget>

class QSplitter;

namespace countersign::ui {

class PassageView;

/// One request, drawn from its exact bytes and from nothing else. The document must outlive the view.
class ReviewView : public QWidget {
    Q_OBJECT

public:
    /// `review` must have been made of `document`.
    ReviewView(const Document& document, Review review);

    /// What has yet to be on the screen before an approval, as a sentence. Empty once nothing has.
    QString unseenSql() const;
    void revealUnseenSql();

signals:
    void moreSqlShown();

protected:
    void resizeEvent(QResizeEvent* event) override;

private:
    QWidget* makeStatements(const std::vector<model::Statement>& statements);
    void revealStatement(std::size_t place);
    void fitSql();

    PassageView* m_sql;
    QSplitter* m_splitter;
    int m_sqlHeight = 0;
    bool m_isSplitByHand = false;
};

} // namespace countersign::ui

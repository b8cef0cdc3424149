#pragma once

#include "ui/link/Document.h"

#include <QWidget>

class QSplitter;

namespace countersign::ui {

class PassageView;

/// One request, drawn from its exact bytes and from nothing else.
class ReviewView : public QWidget {
    Q_OBJECT

public:
    explicit ReviewView(const Document& document);

    /// Whether the end of the last statement has been on the screen.
    bool hasShownAllSql() const;

signals:
    void allSqlShown();

protected:
    void resizeEvent(QResizeEvent* event) override;

private:
    void fitSql();

    PassageView* m_sql;
    QSplitter* m_splitter;
    int m_sqlHeight = 0;
    bool m_isSplitByHand = false;
};

} // namespace countersign::ui

#pragma once

#include "ui/link/Document.h"

#include <QWidget>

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

private:
    PassageView* m_sql;
};

} // namespace countersign::ui

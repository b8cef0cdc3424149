#pragma once

#include "ui/style/Label.h"

namespace countersign::ui {

/// What an empty, waiting or failed view says: what is going on, and what to do next.
struct Notice {
    QString title;
    QString advice;
};

class Placeholder : public QWidget {
public:
    explicit Placeholder(const Notice& notice = {});

    void setNotice(const Notice& notice);

private:
    Label* m_title;
    Label* m_advice;
};

/// Centres `content` in `page`, in a column narrow enough to read.
void centreColumn(QWidget* page, QLayout* content, int width);

} // namespace countersign::ui

#pragma once

#include <QTabBar>

namespace countersign::ui {

/// The window's tabs, as plain words with the current one underlined.
class PageBar : public QTabBar {
protected:
    QSize tabSizeHint(int index) const override;
    void paintEvent(QPaintEvent* event) override;
};

} // namespace countersign::ui

#pragma once

#include "model/History.h"

#include <QWidget>

#include <vector>

namespace countersign::ui {

/// How much happened when, as bars. A click, a drag or the keyboard picks a period.
class Timeline : public QWidget {
    Q_OBJECT

public:
    struct Bar {
        os::Time start;
        os::Time end;
        std::int64_t count = 0;
    };

    Timeline();

    void setActivity(const model::Timeline& activity);
    /// Stands in place of the bars.
    void setNotice(const QString& text);

    const std::vector<Bar>& bars() const { return m_bars; }
    QRect areaOf(int bar) const;

signals:
    /// `until` is the first moment after the period.
    void narrowed(countersign::os::Time since, countersign::os::Time until);
    /// Asks for the period before the last narrowing.
    void widened();

protected:
    void paintEvent(QPaintEvent* event) override;
    void mousePressEvent(QMouseEvent* event) override;
    void mouseMoveEvent(QMouseEvent* event) override;
    void mouseReleaseEvent(QMouseEvent* event) override;
    void leaveEvent(QEvent* event) override;
    void keyPressEvent(QKeyEvent* event) override;

private:
    int barAt(int x) const;
    int lastBar() const { return static_cast<int>(m_bars.size()) - 1; }
    int slotCount() const;
    QRect plot() const;
    void pointAt(int bar, bool extends);
    /// The bars from the anchor to the cursor, as one.
    Bar marked() const;
    void paintBars(QPainter& painter, bool isMarking) const;

    std::vector<Bar> m_bars;
    QString m_notice;
    int m_anchor = 0;
    int m_cursor = 0;
};

} // namespace countersign::ui

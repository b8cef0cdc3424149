#include "ui/style/TabBar.h"

#include "ui/style/Layout.h"
#include "ui/style/Panel.h"
#include "ui/style/Theme.h"

#include <QAbstractScrollArea>
#include <QPainter>

namespace countersign::ui {

TabBar::TabBar(int padding, Look look)
    : m_padding(padding)
    , m_look(look)
    , m_pages(new QStackedWidget(this))
{
    setExpanding(false);
    setUsesScrollButtons(false);
    connect(this, &QTabBar::currentChanged, m_pages, &QStackedWidget::setCurrentIndex);
}

int TabBar::addPage(const QString& title, QWidget* page)
{
    QList<QWidget*> parts = page->findChildren<QWidget*>();
    parts << page;
    for (QWidget* view : std::as_const(parts)) {
        if (qobject_cast<QAbstractScrollArea*>(view) != nullptr && view->accessibleName().isEmpty()) {
            view->setAccessibleName(title);
        }
    }
    m_pages->addWidget(page);
    return addTab(title);
}

QSize TabBar::tabSizeHint(int index) const
{
    const QFontMetrics metrics(boldened(font()));
    return {metrics.horizontalAdvance(tabText(index)) + 2 * gap + m_padding, metrics.height() + 2 * m_padding};
}

void TabBar::paintEvent(QPaintEvent* /*event*/)
{
    QPainter painter(this);
    for (int index = 0; index < count(); ++index) {
        const QRect area = tabRect(index);
        const bool isCurrent = index == currentIndex();
        if (isCurrent && m_look == Look::Pills) {
            painter.setRenderHint(QPainter::Antialiasing);
            painter.setPen(hasFocus() ? inkOf(Tone::Muted) : washOf(Tone::Muted));
            painter.setBrush(washOf(Tone::Muted));
            painter.drawRoundedRect(QRectF(area).adjusted(0.5, 0.5, -0.5, -0.5), cornerRadius, cornerRadius);
        }
        painter.setFont(isCurrent ? boldened(font()) : font());
        painter.setPen(inkOf(isCurrent ? Tone::Neutral : Tone::Muted));
        painter.drawText(area, Qt::AlignCenter, tabText(index));
        if (isCurrent && m_look == Look::Underlined) {
            const int thickness = hasFocus() ? 3 : 2;
            painter.fillRect(area.adjusted(gap, area.height() - thickness, -gap, 0), inkOf(Tone::Neutral));
        }
    }
}

QWidget* withPagesOnCard(TabBar* tabs)
{
    auto* both = new QWidget;
    auto* column = flushColumn(both, 0);
    column->addWidget(tabs);
    column->addWidget(new Card(tabs->pages()), 1);
    return both;
}

} // namespace countersign::ui

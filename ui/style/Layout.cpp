#include "ui/style/Layout.h"

#include <QPushButton>
#include <QSplitter>

namespace countersign::ui {

QVBoxLayout* flushColumn(QWidget* widget, int spacing)
{
    auto* column = new QVBoxLayout(widget);
    column->setContentsMargins({});
    column->setSpacing(spacing);
    return column;
}

QVBoxLayout* pageColumn(QWidget* widget)
{
    QVBoxLayout* column = flushColumn(widget, gap);
    column->setContentsMargins(pageMargin, pageMargin, pageMargin, pageMargin);
    return column;
}

QPushButton* roomy(QPushButton* button)
{
    button->setMinimumSize(button->sizeHint() + QSize(pageMargin, smallGap));
    return button;
}

QWidget* besideEachOther(QWidget* list, QWidget* detail)
{
    auto* splitter = new QSplitter;
    splitter->setObjectName("listSplitter");
    splitter->setChildrenCollapsible(false);
    splitter->setHandleWidth(1);
    splitter->addWidget(list);
    splitter->addWidget(detail);
    splitter->setStretchFactor(1, 1);
    splitter->setSizes({splitter->fontMetrics().averageCharWidth() * 46, 1});
    return splitter;
}

} // namespace countersign::ui

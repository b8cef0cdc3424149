#include "ui/style/Placeholder.h"

#include <QGridLayout>

namespace countersign::ui {

Placeholder::Placeholder(const Notice& notice)
    : m_title(named("noticeTitle", Label::paragraph()))
    , m_advice(named("noticeAdvice", Label::paragraph({}, Tone::Muted)))
{
    m_title->setFont(boldened(font(), 1.15));
    auto* column = new QVBoxLayout;
    column->setSpacing(smallGap);
    for (Label* label : {m_title, m_advice}) {
        label->setAlignment(Qt::AlignCenter);
        column->addWidget(label);
    }
    centreColumn(this, column, 520);
    setNotice(notice);
}

void Placeholder::setNotice(const Notice& notice)
{
    m_title->setText(notice.title);
    m_advice->setText(notice.advice);
}

void centreColumn(QWidget* page, QLayout* content, int width)
{
    auto* column = new QWidget;
    content->setContentsMargins({});
    column->setLayout(content);
    column->setMaximumWidth(width);

    auto* grid = new QGridLayout(page);
    grid->addWidget(column, 1, 1);
    grid->setRowStretch(0, 2);
    grid->setRowStretch(2, 3);
    grid->setColumnStretch(0, 1);
    grid->setColumnStretch(1, 100);
    grid->setColumnStretch(2, 1);
}

} // namespace countersign::ui

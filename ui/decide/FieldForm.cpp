#include "ui/decide/FieldForm.h"

#include "ui/style/Label.h"

#include <QComboBox>
#include <QFormLayout>
#include <QLineEdit>

namespace countersign::ui {

FieldForm::FieldForm()
    : m_fields(new QFormLayout(this))
{
    m_fields->setContentsMargins({});
    m_fields->setSpacing(gap);
    m_fields->setFieldGrowthPolicy(QFormLayout::AllNonFixedFieldsGrow);
}

QWidget* FieldForm::addField(const QString& label, QLineEdit* field)
{
    auto* caption = new Label(label);
    field->setAccessibleName(label);
    field->setTextMargins(textInset, 0, textInset, 0);
    m_fields->addRow(caption, field);
    connect(field, &QLineEdit::textChanged, this, &FieldForm::edited);
    return caption;
}

void FieldForm::addChoiceAbove(const QString& label, QComboBox* choice)
{
    choice->setAccessibleName(label);
    m_fields->insertRow(0, new Label(label), choice);
    if (QWidget* first = focusProxy()) {
        setTabOrder(choice, first);
    }
}

} // namespace countersign::ui

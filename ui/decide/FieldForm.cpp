#include "ui/decide/FieldForm.h"

#include "ui/style/Label.h"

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

} // namespace countersign::ui

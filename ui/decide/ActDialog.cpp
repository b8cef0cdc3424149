#include "ui/decide/ActDialog.h"

#include "signing/VerifiedAct.h"
#include "ui/style/Label.h"
#include "ui/style/Wording.h"

#include <QLineEdit>

namespace countersign::ui {

ActDialog::ActDialog(KeyHolder& keys, GateLink& link, QWidget* parent)
    : SigningDialog(keys, link, parent)
    , m_gate(link.gate().value().key.fingerprint())
    , m_reason(named("reason", new QLineEdit(this)))
{
    m_reason->setMaxLength(FieldForm::longestReason);
    m_reason->hide();
}

FieldForm* ActDialog::makeForm(const QString& reasonHint)
{
    auto* form = new FieldForm;
    m_reason->setPlaceholderText(reasonHint);
    form->addField("Reason", m_reason);
    m_reason->show();
    form->setFocusProxy(m_reason);
    return form;
}

std::string ActDialog::reason() const
{
    return m_reason->text().trimmed().toStdString();
}

control::CallBody ActDialog::signedCall(const signing::Signer& signer) const
{
    return control::Perform{signing::makeAct(m_gate, deed(), reason(), os::now(), signer)};
}

std::optional<QString> ActDialog::receive(const control::ReplyBody& reply)
{
    if (std::holds_alternative<control::Performed>(reply)) {
        return std::nullopt;
    }
    const auto* refusal = std::get_if<signing::Refusal>(&reply);
    return refusal == nullptr ? failureText(reply) : "The gate refused: " + visibleMessage(refusal->message);
}

} // namespace countersign::ui

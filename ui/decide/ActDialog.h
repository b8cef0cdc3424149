#pragma once

#include "model/Act.h"
#include "ui/decide/SigningDialog.h"

namespace countersign::ui {

/// Signs an act for the gate that was connected when it opened.
class ActDialog : public SigningDialog {
protected:
    /// The gate must be connected.
    ActDialog(KeyHolder& keys, GateLink& link, QWidget* parent);

    virtual model::Deed deed() const = 0;

    /// With the field for the reason.
    FieldForm* makeForm(const QString& reasonHint);
    std::string reason() const;

    control::CallBody signedCall(const signing::Signer& signer) const override;
    std::optional<QString> receive(const control::ReplyBody& reply) override;

private:
    std::string m_gate;
    QLineEdit* m_reason;
};

} // namespace countersign::ui

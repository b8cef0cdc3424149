#pragma once

#include "ui/decide/ChoiceForm.h"
#include "ui/decide/SigningDialog.h"
#include "ui/link/Document.h"

namespace countersign::ui {

/// Signs one decision on the document that it was opened for, whatever the queue does meanwhile.
class DecisionDialog final : public SigningDialog {
public:
    DecisionDialog(std::shared_ptr<const Document> document, model::DecisionKind kind, KeyHolder& keys, GateLink& link,
                   QWidget* parent);

    /// Shows how its request stands. It hears of later changes by itself.
    void follow(const model::RequestSummary& summary);

protected:
    bool isComplete() const override;
    QString lapse() const override;
    control::CallBody signedCall(const signing::Signer& signer) const override;
    std::optional<QString> receive(const control::ReplyBody& reply) override;

private:
    std::shared_ptr<const Document> m_document;
    GateLink& m_gateLink;
    ChoiceForm* m_form;
    Label* m_signatures;
    model::RequestState m_state = model::RequestState::Pending;
    QString m_settledBy;
};

} // namespace countersign::ui

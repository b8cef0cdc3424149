#pragma once

#include "ui/decide/ChoiceForm.h"
#include "ui/keys/KeyHolder.h"
#include "ui/link/Document.h"
#include "ui/link/GateLink.h"

#include <QDialog>

namespace countersign::ui {

/// Signs one decision on the document that it was opened for, whatever the queue does meanwhile, and sends it.
/// It closes as accepted only once the gate has taken the receipt.
class DecisionDialog : public QDialog {
public:
    DecisionDialog(std::shared_ptr<const Document> document, model::DecisionKind kind, KeyHolder& keys, GateLink& link,
                   QWidget* parent);

    /// Does nothing once a receipt has been sent, since it cannot be called back.
    void reject() override;

private:
    enum class Step { Editing, Unlocking, Sending };

    QLayout* makeButtons(model::DecisionKind kind);
    void submit();
    void send(const signing::Choice& choice);
    void enter(Step step, const QString& problem = {});
    void refresh();

    std::shared_ptr<const Document> m_document;
    KeyHolder& m_keys;
    GateLink& m_link;
    ChoiceForm* m_form;
    QLineEdit* m_passphrase;
    QWidget* m_passphraseLabel;
    Label* m_status;
    QPushButton* m_sign = nullptr;
    Step m_step = Step::Editing;
    QString m_problem;
    model::RequestState m_state = model::RequestState::Pending;
};

} // namespace countersign::ui

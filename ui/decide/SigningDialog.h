#pragma once

#include "signing/Decide.h"
#include "ui/decide/FieldForm.h"
#include "ui/keys/KeyHolder.h"
#include "ui/link/GateLink.h"

#include <QDialog>

namespace countersign::ui {

class Label;

/// Unlocks the key if need be, signs one thing, and sends it. It closes as accepted only once the gate has taken it.
class SigningDialog : public QDialog {
public:
    /// Does nothing once the signature has been sent, since it cannot be called back.
    void reject() override;

protected:
    SigningDialog(KeyHolder& keys, GateLink& link, QWidget* parent);

    /// Lays out `content` above the form and the buttons, and returns the button that signs. It ends a constructor.
    QPushButton* compose(const QList<QWidget*>& content, FieldForm* form, const QString& action);

    /// To be called when the result of `isComplete` or `lapse` may have changed.
    void refresh();

    /// Whether all that is needed has been filled in.
    virtual bool isComplete() const = 0;

    /// Why there is nothing to sign any more, or empty.
    virtual QString lapse() const { return {}; }

    virtual control::CallBody signedCall(const signing::Signer& signer) const = 0;

    /// Why the gate did not take it, or nothing if it did.
    virtual std::optional<QString> receive(const control::ReplyBody& reply) = 0;

    /// Whether another `signedCall` is to follow the one that `receive` has taken.
    virtual bool hasMoreToSign() const { return false; }

private:
    enum class Step { Editing, Unlocking, Sending };

    QLayout* makeButtons(const QString& action);
    void submit();
    void send();
    void enter(Step step, const QString& problem = {});

    KeyHolder& m_keys;
    GateLink& m_link;
    QLineEdit* m_passphrase;
    Label* m_status;
    QList<QWidget*> m_editors;
    QWidget* m_passphraseLabel = nullptr;
    QPushButton* m_sign = nullptr;
    Step m_step = Step::Editing;
    QString m_problem;
};

/// Why the operator cannot sign anything for this gate now, or empty.
QString signingObstacle(const KeyHolder& keys, const GateLink& link);

} // namespace countersign::ui

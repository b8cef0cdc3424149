#include "ui/decide/SigningDialog.h"

#include "ui/keys/CreateKeyForm.h"
#include "ui/style/Label.h"
#include "ui/style/Layout.h"

#include <QBoxLayout>
#include <QLineEdit>
#include <QPushButton>

namespace countersign::ui {

SigningDialog::SigningDialog(KeyHolder& keys, GateLink& link, QWidget* parent)
    : QDialog(parent)
    , m_keys(keys)
    , m_link(link)
    , m_passphrase(named("passphrase", makePassphraseField()))
    , m_status(named("decisionStatus", Label::paragraph()))
{
    setObjectName("decisionDialog");
    setAttribute(Qt::WA_DeleteOnClose);
}

QPushButton* SigningDialog::compose(const QList<QWidget*>& content, FieldForm* form, const QString& action)
{
    m_passphraseLabel = form->addField("Key passphrase", m_passphrase);
    auto* column = pageColumn(this);
    for (QWidget* widget : content) {
        column->addWidget(widget);
        if (widget->focusPolicy() != Qt::NoFocus) {
            m_editors << widget;
        }
    }
    m_editors << form;
    column->addSpacing(smallGap);
    column->addWidget(form);
    column->addWidget(m_status);
    column->addStretch();
    column->addLayout(makeButtons(action));
    setFixedWidth(fontMetrics().averageCharWidth() * 100);

    connect(form, &FieldForm::edited, this, &SigningDialog::refresh);
    connect(&m_keys, &KeyHolder::changed, this, &SigningDialog::refresh);
    refresh();
    // Left as the form's proxy, the first field would make Tab skip those above it.
    QWidget* firstField = form->focusProxy();
    form->setFocusProxy(nullptr);
    (firstField != nullptr ? firstField : m_passphrase)->setFocus();
    return m_sign;
}

QLayout* SigningDialog::makeButtons(const QString& action)
{
    auto* cancel = named("cancel", new QPushButton("Cancel", this));
    m_sign = named("sign", new QPushButton(action, this));
    cancel->setAutoDefault(false);
    m_sign->setAutoDefault(false);
    connect(cancel, &QPushButton::clicked, this, &SigningDialog::reject);
    connect(m_sign, &QPushButton::clicked, this, &SigningDialog::submit);

    auto* line = new QHBoxLayout;
    line->addStretch();
    m_sign->setMinimumWidth(m_sign->sizeHint().width() + pageMargin);
    line->addWidget(cancel);
    line->addWidget(m_sign);
    return line;
}

void SigningDialog::reject()
{
    if (m_step != Step::Sending) {
        m_step = Step::Editing;
        QDialog::reject();
    }
}

/// The editors are disabled from here on, so what is signed is what stood there at the click.
void SigningDialog::submit()
{
    if (m_keys.signingKey()) {
        send();
        return;
    }
    enter(Step::Unlocking);
    m_keys.unlock(m_passphrase->text(), this, [this](const std::optional<QString>& problem) {
        m_passphrase->setText({});
        if (problem) {
            enter(Step::Editing, *problem);
            m_passphrase->setFocus();
        } else if (m_step == Step::Unlocking) {
            send();
        }
    });
}

void SigningDialog::send()
{
    enter(Step::Sending);
    m_link.call(signedCall(signing::signerFor(*m_keys.signingKey())), this, [this](const control::ReplyBody& reply) {
        if (const std::optional<QString> problem = receive(reply)) {
            enter(Step::Editing, *problem);
        } else if (!hasMoreToSign()) {
            accept();
        } else if (m_keys.signingKey()) {
            send();
        } else {
            enter(Step::Editing, "Your key was locked meanwhile. Sign again for the rest.");
        }
    });
}

void SigningDialog::enter(Step step, const QString& problem)
{
    m_step = step;
    m_problem = problem;
    refresh();
}

void SigningDialog::refresh()
{
    const bool isLocked = !m_keys.signingKey();
    const bool isOpen = m_step == Step::Editing && lapse().isEmpty();
    m_passphrase->setVisible(isLocked);
    m_passphraseLabel->setVisible(isLocked);
    for (QWidget* editor : std::as_const(m_editors)) {
        editor->setEnabled(isOpen);
    }
    m_sign->setEnabled(isOpen && isComplete() && !(isLocked && m_passphrase->text().isEmpty()));

    if (m_step != Step::Editing) {
        m_status->say(m_step == Step::Unlocking ? "Unlocking your key…" : "Waiting for the gate…", Tone::Muted);
    } else if (!isOpen) {
        m_status->say(lapse(), Tone::Caution);
    } else {
        m_status->say(m_problem, Tone::Danger);
    }
    // A window does not grow by itself when its text wraps onto another line.
    setFixedHeight(layout()->totalHeightForWidth(width()));
}

QString signingObstacle(const KeyHolder& keys, const GateLink& link)
{
    if (!link.gate()) {
        return "The gate is not connected.";
    }
    if (!keys.publicKey()) {
        return "You need a key to decide. See the Key tab.";
    }
    if (!keys.nameAmong(link.gate()->approvers)) {
        return "Your key is not enrolled with this gate. The Key tab shows how to enrol it.";
    }
    return {};
}

} // namespace countersign::ui

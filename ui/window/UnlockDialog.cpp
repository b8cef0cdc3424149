#include "ui/window/UnlockDialog.h"

#include "ui/keys/CreateKeyForm.h"

#include <QBoxLayout>
#include <QLineEdit>
#include <QPushButton>

namespace countersign::ui {

UnlockDialog::UnlockDialog(KeyHolder& keys, QWidget* parent)
    : QDialog(parent)
    , m_keys(keys)
    , m_passphrase(named("passphrase", makePassphraseField()))
    , m_status(named("unlockStatus", Label::paragraph()))
    , m_unlock(named("unlock", new QPushButton("Unlock")))
{
    setObjectName("unlockDialog");
    setWindowTitle("Unlock your key");
    setAttribute(Qt::WA_DeleteOnClose);
    m_passphrase->setAccessibleName("Key passphrase");
    m_passphrase->setPlaceholderText("Key passphrase");
    m_passphrase->setMinimumWidth(fontMetrics().averageCharWidth() * 60);
    m_status->setText(QString("It locks again with the screen, or after %1 min without use.")
                          .arg(keys.idleLimit() / std::chrono::minutes(1)));
    m_status->setTone(Tone::Muted);

    auto* cancel = named("cancel", new QPushButton("Cancel"));
    auto* buttons = new QHBoxLayout;
    buttons->addStretch();
    buttons->addWidget(cancel);
    buttons->addWidget(m_unlock);
    auto* column = new QVBoxLayout(this);
    column->setContentsMargins(pageMargin, pageMargin, pageMargin, pageMargin);
    column->setSpacing(gap);
    column->setSizeConstraint(QLayout::SetFixedSize);
    column->addWidget(Label::heading(windowTitle()));
    column->addWidget(m_passphrase);
    column->addWidget(m_status);
    column->addLayout(buttons);
    m_unlock->setDefault(true);

    connect(m_passphrase, &QLineEdit::textChanged, this, &UnlockDialog::refresh);
    connect(cancel, &QPushButton::clicked, this, &UnlockDialog::reject);
    connect(m_unlock, &QPushButton::clicked, this, &UnlockDialog::submit);
    refresh();
}

void UnlockDialog::reject()
{
    if (m_isUnlocking) {
        m_keys.lock();
    }
    QDialog::reject();
}

void UnlockDialog::submit()
{
    m_isUnlocking = true;
    m_status->say("Unlocking your key…", Tone::Muted);
    refresh();
    m_keys.unlock(m_passphrase->text(), this, [this](const std::optional<QString>& problem) {
        m_isUnlocking = false;
        m_passphrase->setText({});
        if (problem) {
            m_status->say(*problem, Tone::Danger);
            refresh();
        } else {
            accept();
        }
    });
}

void UnlockDialog::refresh()
{
    m_passphrase->setReadOnly(m_isUnlocking);
    m_passphrase->setFocus();
    m_unlock->setEnabled(!m_isUnlocking && !m_passphrase->text().isEmpty());
}

} // namespace countersign::ui

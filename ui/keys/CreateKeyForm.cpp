#include "ui/keys/CreateKeyForm.h"

#include "ui/style/Placeholder.h"
#include "ui/style/Wording.h"

#include <QFormLayout>
#include <QLineEdit>
#include <QPushButton>

namespace countersign::ui {

QLineEdit* makePassphraseField()
{
    auto* field = new QLineEdit;
    field->setEchoMode(QLineEdit::Password);
    return field;
}

CreateKeyForm::CreateKeyForm(KeyHolder& keys)
    : m_keys(keys)
    , m_passphrase(named("newPassphrase", makePassphraseField()))
    , m_repeat(named("repeatPassphrase", makePassphraseField()))
    , m_problem(named("createKeyProblem", Label::paragraph()))
    , m_create(named("createKey", new QPushButton("Create key")))
{
    auto* fields = new QFormLayout;
    fields->addRow("&Passphrase", m_passphrase);
    fields->addRow("&Once more", m_repeat);

    auto* column = new QVBoxLayout;
    column->setSpacing(gap);
    column->addWidget(Label::heading("Create your signing key"));
    column->addWidget(Label::paragraph("The gate runs a held statement only against a decision signed with this key. "
                                       "It is kept in the system keychain, sealed under a passphrase, so that an agent "
                                       "running as your user cannot sign with it."));
    column->addWidget(Label::paragraph("A forgotten passphrase cannot be recovered.", Tone::Muted));
    column->addLayout(fields);
    column->addWidget(m_problem);
    column->addWidget(m_create, 0, Qt::AlignRight);
    centreColumn(this, column, 520);

    connect(m_create, &QPushButton::clicked, this, &CreateKeyForm::submit);
    connect(m_passphrase, &QLineEdit::returnPressed, m_repeat, qOverload<>(&QWidget::setFocus));
    connect(m_repeat, &QLineEdit::returnPressed, m_create, &QPushButton::click);
    connect(&keys, &KeyHolder::changed, this, &CreateKeyForm::refresh);
    refresh();
}

void CreateKeyForm::showEvent(QShowEvent* /*event*/)
{
    m_passphrase->setFocus();
}

void CreateKeyForm::refresh()
{
    const bool isCreating = m_keys.state() == KeyHolder::State::Creating;
    setEnabled(!isCreating);
    m_create->setText(isCreating ? "Sealing…" : "Create key");
    m_problem->say(m_keys.problem(), Tone::Danger);
}

void CreateKeyForm::submit()
{
    if (const auto weakness = signing::passphraseWeakness(m_passphrase->text().toStdString())) {
        m_problem->say(toQt(*weakness), Tone::Danger);
        m_passphrase->setFocus();
    } else if (m_passphrase->text() != m_repeat->text()) {
        m_problem->say("The two passphrases differ. Type the same one twice.", Tone::Danger);
        m_repeat->setFocus();
    } else {
        m_keys.create(m_passphrase->text());
        m_passphrase->setText({});
        m_repeat->setText({});
    }
}

} // namespace countersign::ui

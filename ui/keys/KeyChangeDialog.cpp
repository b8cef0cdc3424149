#include "ui/keys/KeyChangeDialog.h"

#include "ui/keys/CreateKeyForm.h"
#include "ui/style/Label.h"
#include "ui/style/Theme.h"
#include "ui/style/Wording.h"

#include <QDialogButtonBox>
#include <QFormLayout>
#include <QLineEdit>
#include <QPushButton>

namespace countersign::ui {

KeyChangeDialog::KeyChangeDialog(KeyHolder& keys, const QString& title, const QString& explanation, QWidget* parent)
    : QDialog(parent)
    , m_keys(keys)
    , m_form(new QWidget)
    , m_fields(new QFormLayout)
    , m_status(named("keyChangeStatus", Label::paragraph()))
    , m_passphrase(addPassphraseField("passphrase", "Present &passphrase"))
{
    setObjectName("keyChangeDialog");
    setAttribute(Qt::WA_DeleteOnClose);
    setWindowTitle(title);
    setFixedWidth(fontMetrics().averageCharWidth() * 90);

    auto* buttons = new QDialogButtonBox;
    buttons->addButton(named("cancel", new QPushButton("Cancel")), QDialogButtonBox::RejectRole);
    buttons->addButton(named("changeKey", new QPushButton(title)), QDialogButtonBox::AcceptRole);
    connect(buttons, &QDialogButtonBox::accepted, this, &KeyChangeDialog::submit);
    connect(buttons, &QDialogButtonBox::rejected, this, &KeyChangeDialog::reject);

    auto* form = new QVBoxLayout(m_form);
    form->setContentsMargins({});
    form->setSpacing(gap);
    form->addLayout(m_fields);
    form->addWidget(m_status);
    form->addStretch();
    form->addWidget(buttons);
    auto* column = new QVBoxLayout(this);
    column->setContentsMargins(pageMargin, pageMargin, pageMargin, pageMargin);
    column->setSpacing(gap);
    column->addWidget(Label::heading(title));
    column->addWidget(Label::paragraph(explanation));
    column->addWidget(m_form, 1);
    m_status->hide();
    m_passphrase->setFocus();
}

void KeyChangeDialog::reject()
{
    if (!m_isBusy) {
        QDialog::reject();
    }
}

QLineEdit* KeyChangeDialog::addPassphraseField(const char* name, const QString& label)
{
    QWidget* previous = m_fields->rowCount() == 0
                            ? nullptr
                            : m_fields->itemAt(m_fields->rowCount() - 1, QFormLayout::FieldRole)->widget();
    QLineEdit* field = named(name, makePassphraseField());
    field->setAccessibleName(QString(label).remove('&'));
    m_fields->addRow(label, field);
    if (previous != nullptr) {
        setTabOrder(previous, field);
    }
    return field;
}

std::string KeyChangeDialog::passphrase() const
{
    return m_passphrase->text().toStdString();
}

void KeyChangeDialog::submit()
{
    m_isBusy = true;
    m_form->setEnabled(false);
    m_status->say("Sealing…", Tone::Muted);
    keychain::loadKey(this, [this](const keychain::Lookup& lookup) {
        if (const auto* current = std::get_if<signing::SealedKey>(&lookup)) {
            change(*current);
        } else if (const auto* failure = std::get_if<keychain::Failure>(&lookup)) {
            fail(toQt(failure->message));
        } else {
            fail("The keychain no longer holds your key.");
        }
    });
}

void KeyChangeDialog::fail(const QString& problem)
{
    m_isBusy = false;
    m_form->setEnabled(true);
    m_status->say(problem, Tone::Danger);
    m_passphrase->setFocus();
}

void KeyChangeDialog::failOnPassphrase()
{
    fail("That is not this key's passphrase. Try again.");
}

void KeyChangeDialog::finishWith(const signing::SealedKey& replacement)
{
    keychain::replaceKey(replacement, this, [this](const std::optional<keychain::Failure>& failure) {
        if (failure) {
            fail(toQt(failure->message));
            return;
        }
        m_keys.lock();
        m_keys.load();
        accept();
    });
}

} // namespace countersign::ui

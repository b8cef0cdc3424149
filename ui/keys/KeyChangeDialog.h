#pragma once

#include "keychain/Keychain.h"
#include "ui/keys/KeyHolder.h"

#include <QDialog>

class QFormLayout;
class QLineEdit;

namespace countersign::ui {

class Label;

/// Asks for the passphrase, and ends by replacing the key in the keychain.
class KeyChangeDialog : public QDialog {
public:
    /// Does nothing while the change is under way.
    void reject() override;

protected:
    KeyChangeDialog(KeyHolder& keys, const QString& title, const QString& explanation, QWidget* parent);

    QLineEdit* addPassphraseField(const char* name, const QString& label);
    std::string passphrase() const;

    /// Ends in `fail` or `finishWith`. `current` is what the keychain holds at this moment.
    virtual void change(const signing::SealedKey& current) = 0;

    void fail(const QString& problem);
    void failOnPassphrase();
    void finishWith(const signing::SealedKey& replacement);

private:
    void submit();

    KeyHolder& m_keys;
    QWidget* m_form;
    QFormLayout* m_fields;
    Label* m_status;
    QLineEdit* m_passphrase;
    bool m_isBusy = false;
};

} // namespace countersign::ui

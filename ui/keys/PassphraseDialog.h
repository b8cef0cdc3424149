#pragma once

#include "ui/keys/KeyChangeDialog.h"

namespace countersign::ui {

class PassphraseDialog final : public KeyChangeDialog {
public:
    PassphraseDialog(KeyHolder& keys, QWidget* parent);

protected:
    void change(const signing::SealedKey& current) override;

private:
    QLineEdit* m_newPassphrase;
    QLineEdit* m_repeat;
};

} // namespace countersign::ui

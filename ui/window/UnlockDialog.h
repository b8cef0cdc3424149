#pragma once

#include "ui/keys/KeyHolder.h"
#include "ui/style/Label.h"

#include <QDialog>

class QLineEdit;
class QPushButton;

namespace countersign::ui {

/// Unlocks the key ahead of a decision. It signs nothing.
class UnlockDialog : public QDialog {
public:
    UnlockDialog(KeyHolder& keys, QWidget* parent);

    /// Also undoes an unlocking that is under way.
    void reject() override;

private:
    void submit();
    void refresh();

    KeyHolder& m_keys;
    QLineEdit* m_passphrase;
    Label* m_status;
    QPushButton* m_unlock;
    bool m_isUnlocking = false;
};

} // namespace countersign::ui

#pragma once

#include "ui/keys/KeyHolder.h"
#include "ui/style/Label.h"

class QLineEdit;
class QPushButton;

namespace countersign::ui {

class CreateKeyForm : public QWidget {
public:
    explicit CreateKeyForm(KeyHolder& keys);

protected:
    void showEvent(QShowEvent* event) override;

private:
    void refresh();
    void submit();

    KeyHolder& m_keys;
    QLineEdit* m_passphrase;
    QLineEdit* m_repeat;
    Label* m_problem;
    QPushButton* m_create;
};

QLineEdit* makePassphraseField();

} // namespace countersign::ui

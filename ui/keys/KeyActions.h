#pragma once

#include "ui/keys/KeyHolder.h"
#include "ui/link/GateLink.h"

#include <QWidget>

class QListWidget;
class QPushButton;

namespace countersign::ui {

/// Changes the operator's own key, and lists and revokes the gate's approvers.
class KeyActions : public QWidget {
public:
    KeyActions(KeyHolder& keys, GateLink& link);

private:
    void listApprovers();
    void refresh();
    void revokeSelected();

    KeyHolder& m_keys;
    GateLink& m_link;
    QPushButton* m_changePassphrase;
    QPushButton* m_rotate;
    QWidget* m_roll;
    QListWidget* m_list;
    QPushButton* m_revoke;
    /// As the list shows them.
    signing::Approvers m_approvers;
};

} // namespace countersign::ui

#pragma once

#include "ui/keys/KeyHolder.h"
#include "ui/link/GateLink.h"
#include "ui/style/Label.h"

class QPushButton;

namespace countersign::ui {

/// Says how the gate and the key stand, and offers to unlock or lock the key.
class StatusStrip : public QWidget {
public:
    StatusStrip(const GateLink& link, KeyHolder& keys);

private:
    void refresh();
    void toggleLock();

    const GateLink& m_link;
    KeyHolder& m_keys;
    Label* m_gate;
    Label* m_key;
    QPushButton* m_toggle;
};

} // namespace countersign::ui

#pragma once

#include "ui/keys/KeyHolder.h"
#include "ui/link/GateLink.h"
#include "ui/style/Label.h"

namespace countersign::ui {

/// Says how the gate and the key stand.
class StatusStrip : public QWidget {
public:
    StatusStrip(const GateLink& link, const KeyHolder& keys);

private:
    void refresh();

    const GateLink& m_link;
    const KeyHolder& m_keys;
    Label* m_gate;
    Label* m_key;
};

} // namespace countersign::ui

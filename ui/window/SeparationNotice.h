#pragma once

#include "control/Separation.h"
#include "ui/keys/KeyHolder.h"
#include "ui/link/GateLink.h"
#include "ui/style/Label.h"

namespace countersign::ui {

/// One line at the foot of the window, for as long as the console's user can get at the gate's files.
class SeparationNotice : public QWidget {
public:
    SeparationNotice(GateLink& link, const KeyHolder& keys, QWidget* parent);

protected:
    void paintEvent(QPaintEvent* event) override;

private:
    void ask();
    void examine(const model::Installation& installation);
    void present(control::Separation separation);
    [[nodiscard]] bool isDemo() const { return m_keys.state() == KeyHolder::State::Demo; }

    GateLink& m_link;
    const KeyHolder& m_keys;
    Label* m_text;
    control::Separation m_separation;
};

} // namespace countersign::ui

#include "ui/window/StatusStrip.h"

#include "ui/window/UnlockDialog.h"

#include <QBoxLayout>
#include <QPushButton>

namespace countersign::ui {
namespace {

std::pair<QString, Tone> keyStatus(KeyHolder::State state, bool isUnknownToGate)
{
    switch (state) {
    case KeyHolder::State::Loading:
        return {"Opening the keychain…", Tone::Muted};
    case KeyHolder::State::Unavailable:
        return {"No keychain", Tone::Caution};
    case KeyHolder::State::Missing:
    case KeyHolder::State::Creating:
        return {"No key yet", Tone::Caution};
    case KeyHolder::State::Demo:
        return {"Demo key", Tone::Caution};
    case KeyHolder::State::Locked:
    case KeyHolder::State::Unlocked:
        break;
    }
    if (isUnknownToGate) {
        return {"Key not enrolled", Tone::Caution};
    }
    return state == KeyHolder::State::Locked ? std::pair{"Key locked", Tone::Muted}
                                             : std::pair{"Key unlocked", Tone::Caution};
}

} // namespace

StatusStrip::StatusStrip(const GateLink& link, KeyHolder& keys)
    : m_link(link)
    , m_keys(keys)
    , m_gate(named("gateStatus", new Label))
    , m_key(named("keyStatus", new Label))
    , m_toggle(named("toggleLock", new QPushButton))
{
    auto* line = new QHBoxLayout(this);
    line->setContentsMargins({});
    line->setSpacing(gap);
    line->addWidget(m_gate);
    line->addSpacing(pageMargin - gap);
    line->addWidget(m_key);
    line->addWidget(m_toggle);
    m_toggle->setFocusPolicy(Qt::TabFocus);
    connect(m_toggle, &QPushButton::clicked, this, &StatusStrip::toggleLock);
    connect(&link, &GateLink::statusChanged, this, &StatusStrip::refresh);
    connect(&keys, &KeyHolder::changed, this, &StatusStrip::refresh);
    refresh();
}

void StatusStrip::refresh()
{
    const auto& gate = m_link.gate();
    m_gate->say(gate ? "● Gate connected" : "○ Gate not connected", gate ? Tone::Muted : Tone::Danger);
    const auto [text, tone] = keyStatus(m_keys.state(), gate && !m_keys.nameAmong(gate->approvers));
    m_key->say(text, tone);
    const bool isUnlocked = m_keys.state() == KeyHolder::State::Unlocked;
    m_toggle->setText(isUnlocked ? "Lock" : "Unlock…");
    m_toggle->setAccessibleName(isUnlocked ? "Lock the key" : "Unlock the key");
    m_toggle->setVisible(isUnlocked || m_keys.state() == KeyHolder::State::Locked);
}

void StatusStrip::toggleLock()
{
    if (m_keys.state() == KeyHolder::State::Locked) {
        (new UnlockDialog(m_keys, window()))->open();
    } else {
        m_keys.lock();
    }
}

} // namespace countersign::ui

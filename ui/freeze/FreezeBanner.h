#pragma once

#include "ui/keys/KeyHolder.h"
#include "ui/link/GateLink.h"

#include <QWidget>

class QPushButton;

namespace countersign::ui {

class Label;

/// Stands across the window for as long as any agent is frozen, whoever froze it. It stays while the gate is away,
/// since the freeze does.
class FreezeBanner : public QWidget {
public:
    FreezeBanner(GateLink& link, KeyHolder& keys, QWidget* window);

    /// For the window's header.
    QPushButton* freezeButton() const { return m_freeze; }

protected:
    void paintEvent(QPaintEvent* event) override;

private:
    void fetch();
    void display(const control::FreezeList& list);
    void refreshButtons();

    GateLink& m_link;
    KeyHolder& m_keys;
    control::FreezeList m_list;
    Label* m_title;
    Label* m_detail;
    QPushButton* m_freeze;
    QPushButton* m_lift;
};

} // namespace countersign::ui

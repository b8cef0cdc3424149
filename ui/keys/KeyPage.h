#pragma once

#include "ui/keys/KeyHolder.h"
#include "ui/link/GateLink.h"

#include <QStackedWidget>

namespace countersign::ui {

/// Takes the operator from no key to an enrolled one.
class KeyPage : public QStackedWidget {
public:
    KeyPage(KeyHolder& keys, GateLink& link);

private:
    QWidget* pageFor(KeyHolder::State state) const;

    QWidget* m_loading;
    QWidget* m_unavailable;
    QWidget* m_creation;
    QWidget* m_enrolment;
};

} // namespace countersign::ui

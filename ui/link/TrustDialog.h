#pragma once

#include "ui/link/GateTrust.h"

#include <QDialog>

namespace countersign::ui {

/// Says what to do about the alarms, of which there must be one, and lets the operator accept them on purpose. It
/// closes if they change, so that nothing is accepted unseen.
class TrustDialog : public QDialog {
public:
    TrustDialog(GateTrust& trust, QWidget* parent);
};

QString titleOf(Alarm alarm);
/// What happened, a line for each alarm.
QString accountOf(const GateTrust& trust);

} // namespace countersign::ui

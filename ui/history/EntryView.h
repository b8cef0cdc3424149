#pragma once

#include "control/Messages.h"

class QWidget;

namespace countersign::ui {

/// An entry that is not a request. Where an approver signed it, the signature is checked as it is drawn.
QWidget* makeEntryView(const model::EntryDetail& entry, const control::GateInfo& gate);

} // namespace countersign::ui

#pragma once

#include "model/Gap.h"
#include "ui/link/GateLink.h"

class QWidget;

namespace countersign::ui {

/// One gap: its finding, where it came from, and the rule that would cover it. Or an agent's question.
QWidget* makeGapView(const model::Gap& open, GateLink& link);

} // namespace countersign::ui

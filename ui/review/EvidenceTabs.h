#pragma once

#include "ui/link/Document.h"
#include "ui/text/Passage.h"

class QWidget;

namespace countersign::ui {

/// A request's evidence, opened at the tab that matters most.
QWidget* makeEvidenceTabs(const Document& document, Passages reasons, Passages diff);

} // namespace countersign::ui

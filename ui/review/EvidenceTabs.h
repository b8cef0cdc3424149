#pragma once

#include "ui/link/Document.h"

class QWidget;

namespace countersign::ui {

/// A request's evidence, opened at the tab that matters most.
QWidget* makeEvidenceTabs(const Document& document);

} // namespace countersign::ui

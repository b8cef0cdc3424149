#pragma once

#include "ui/link/Document.h"

class QTabWidget;

namespace countersign::ui {

/// A request's evidence, opened at the tab that matters most.
QTabWidget* makeEvidenceTabs(const Document& document);

} // namespace countersign::ui

#pragma once

#include "model/Request.h"
#include "report/Remarks.h"
#include "ui/text/Passage.h"

class QWidget;

/// The tabs that show what a rehearsal found, or why there was none.
namespace countersign::ui {

QWidget* makeDiffTab(const model::Request& request, Passages diff);
QWidget* makeObjectsTab(const std::vector<report::ChangedObject>& objects);
QWidget* makeCostTab(const model::Request& request);

} // namespace countersign::ui

#pragma once

#include "model/Evidence.h"
#include "report/Remarks.h"

class QWidget;

/// The tabs that show what a rehearsal found, or why there was none.
namespace countersign::ui {

QWidget* makeDiffTab(const model::Impact& impact);
QWidget* makeObjectsTab(const std::vector<report::ChangedObject>& objects);
QWidget* makeCostTab(const model::Impact& impact);

} // namespace countersign::ui

#pragma once

#include "model/Evidence.h"

class QWidget;

namespace countersign::ui {

/// Sample rows before and after, one relation at a time. `samples` must not be empty.
QWidget* makeSampleView(const std::vector<model::Sample>& samples);

} // namespace countersign::ui

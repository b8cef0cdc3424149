#pragma once

#include "control/Separation.h"

#include <QDialog>

namespace countersign::ui {

/// Says how the gate's files lie open, and how to close them.
class SeparationDialog : public QDialog {
public:
    SeparationDialog(const control::Separation& separation, bool isDemo, QWidget* window);
};

} // namespace countersign::ui

#pragma once

#include "ui/style/Label.h"

namespace countersign::ui {

/// One line that takes whatever width is left, and ends in an ellipsis where that is too little.
class ElidedLabel : public Label {
public:
    ElidedLabel();

protected:
    void paintEvent(QPaintEvent* event) override;
};

} // namespace countersign::ui

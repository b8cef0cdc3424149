#pragma once

#include "ui/style/Theme.h"

#include <QBoxLayout>

class QPushButton;

namespace countersign::ui {

/// Lays `widget` out as a column with no margins.
QVBoxLayout* flushColumn(QWidget* widget, int spacing);

/// The same with the margins and the spacing of a page or a dialog.
QVBoxLayout* pageColumn(QWidget* widget);

/// Gives a button more room around its present text than the style does, and returns it.
QPushButton* roomy(QPushButton* button);

/// A page's list, and the detail beside it.
QWidget* besideEachOther(QWidget* list, QWidget* detail);

} // namespace countersign::ui

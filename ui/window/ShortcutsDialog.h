#pragma once

#include <QDialog>

namespace countersign::ui {

/// Lists the shortcuts that a window really has: each action and button by its text, and each QShortcut by its "What's
/// This".
class ShortcutsDialog : public QDialog {
public:
    explicit ShortcutsDialog(QWidget* window);
};

} // namespace countersign::ui

#include "ui/window/ShortcutsDialog.h"

#include "ui/style/CellTable.h"
#include "ui/style/Label.h"
#include "ui/style/Panel.h"

#include <QAction>
#include <QBoxLayout>
#include <QHeaderView>
#include <QPushButton>
#include <QShortcut>

namespace countersign::ui {
namespace {

CellTable* makeShortcutTable(const QWidget& window)
{
    auto* table = named("shortcuts", new CellTable({"Keys", "Action"}));
    QStringList listed;
    const auto add = [table, &listed](const QKeySequence& keys, const QString& action) {
        if (!keys.isEmpty() && !action.isEmpty() && !listed.contains(action)) {
            listed << action;
            table->root()->appendRow({cell(keys.toString(QKeySequence::NativeText), Tone::Muted), cell(action)});
        }
    };
    for (const QWidget* widget : window.findChildren<QWidget*>()) {
        for (const QAction* action : widget->actions()) {
            add(action->shortcut(), action->iconText());
        }
    }
    for (const QAbstractButton* button : window.findChildren<QAbstractButton*>()) {
        if (button->window() == &window) {
            add(button->shortcut(), button->text().remove('&'));
        }
    }
    for (const QShortcut* shortcut : window.findChildren<QShortcut*>()) {
        add(shortcut->key(), shortcut->whatsThis());
    }
    table->model()->sort(0);
    table->fit();
    table->setMinimumSize(table->fontMetrics().averageCharWidth() * 64,
                          table->header()->sizeHint().height() +
                              table->sizeHintForRow(0) * static_cast<int>(listed.size()) + smallGap);
    return table;
}

} // namespace

ShortcutsDialog::ShortcutsDialog(QWidget* window)
    : QDialog(window)
{
    setObjectName("shortcutsDialog");
    setWindowTitle("Keyboard shortcuts");
    setAttribute(Qt::WA_DeleteOnClose);
    auto* close = named("closeShortcuts", new QPushButton("Close"));
    connect(close, &QPushButton::clicked, this, &QDialog::accept);

    auto* column = new QVBoxLayout(this);
    column->setContentsMargins(pageMargin, pageMargin, pageMargin, pageMargin);
    column->setSpacing(gap);
    column->addWidget(Label::heading(windowTitle()));
    column->addWidget(new Card(makeShortcutTable(*window)), 1);
    column->addWidget(Label::paragraph("Tab reaches every control, and Escape closes a dialog.", Tone::Muted));
    column->addWidget(close, 0, Qt::AlignRight);
}

} // namespace countersign::ui

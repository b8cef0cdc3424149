#include "ui/window/SeparationDialog.h"

#include "report/Visible.h"
#include "ui/style/Label.h"
#include "ui/style/Layout.h"
#include "ui/style/Panel.h"
#include "ui/style/Wording.h"

#include <QBoxLayout>
#include <QPushButton>

#include <ranges>

namespace countersign::ui {
namespace {

constexpr int separationDialogWidth = 620;

QString causeOf(const control::Separation& separation)
{
    constexpr std::size_t mostListed = 4;
    constexpr std::size_t longestLine = 200;
    if (separation.isRoot) {
        return "You are root, who can read and change all the gate's files. Work as an ordinary user.";
    }
    if (separation.isGatesUser) {
        return "The gate runs as your own user, so its files are yours.";
    }
    QStringList lines;
    for (const control::Exposure& exposure : separation.exposures | std::views::take(mostListed)) {
        lines << "You can " + toQt(report::visibleExcerpt(control::describe(exposure), longestLine)) + ".";
    }
    if (separation.exposures.size() > mostListed) {
        lines << QString("And %1 more.").arg(separation.exposures.size() - mostListed);
    }
    return lines.join('\n');
}

void addSeparationStep(QVBoxLayout& column, const QString& purpose, const char* name, const QString& command)
{
    auto* text = named(name, Label::paragraph(command));
    text->setFont(codeFont());
    text->setTextInteractionFlags(Qt::TextSelectableByMouse | Qt::TextSelectableByKeyboard);
    auto* panel = new Panel;
    auto* ground = new QVBoxLayout(panel);
    ground->setContentsMargins(gap, smallGap, gap, smallGap);
    ground->addWidget(text);
    auto* step = new QVBoxLayout;
    step->setSpacing(smallGap);
    step->addWidget(Label::paragraph(purpose));
    step->addWidget(panel);
    column.addLayout(step);
}

} // namespace

SeparationDialog::SeparationDialog(const control::Separation& separation, bool isDemo, QWidget* window)
    : QDialog(window)
{
    setObjectName("separationDialog");
    setWindowTitle("The gate's files are open to your user");
    setAttribute(Qt::WA_DeleteOnClose);
    auto* close = named("closeSeparation", new QPushButton("Close"));
    connect(close, &QPushButton::clicked, this, &QDialog::accept);

    auto* column = pageColumn(this);
    column->addWidget(Label::heading(windowTitle()));
    column->addWidget(named("separationCause", Label::paragraph(causeOf(separation))));
    column->addWidget(named(
        "separationRisk",
        Label::paragraph(isDemo ? "That is harmless in the demo, whose database is thrown away. With a real one, an "
                                  "agent that runs as you could take its password, or enrol a key and approve itself."
                                : "An agent that runs as you has the same access. The gate's files hold the database's "
                                  "password, and say who may approve.")));
    addSeparationStep(*column, "Set the gate up as a system user of its own:", "separationCommand",
                      "countersign init --system");
    addSeparationStep(*column, "Then, as the user that agents run as, look for other ways round it:", "doctorCommand",
                      "countersign doctor");
    column->addWidget(close, 0, Qt::AlignRight);
    setFixedSize(separationDialogWidth, column->totalHeightForWidth(separationDialogWidth));
    close->setFocus();
}

} // namespace countersign::ui

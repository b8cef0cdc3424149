#include "ui/review/SampleView.h"

#include "model/Names.h"
#include "report/Wording.h"
#include "ui/style/CellTable.h"
#include "ui/style/Clipped.h"
#include "ui/style/Label.h"
#include "ui/style/Wording.h"

#include <QBoxLayout>
#include <QComboBox>
#include <QStackedWidget>

#include <algorithm>

namespace countersign::ui {
namespace {

/// Italics tell the console's own words from a value that spells the same.
QStandardItem* remarkCell(const QString& text, Tone ink)
{
    QStandardItem* item = cell(text, ink);
    QFont italic;
    italic.setItalic(true);
    item->setFont(italic);
    return item;
}

QStandardItem* valueCell(const model::Value& value)
{
    return value ? cell(visibleClipped(*value)) : remarkCell("NULL", Tone::Muted);
}

bool isUnknown(const model::Sample& sample, std::size_t column)
{
    return std::ranges::count(sample.unknownColumns, sample.columns[column]) > 0;
}

bool changes(const model::Sample& sample, const model::SampleRow& row, std::size_t column)
{
    const bool hasBoth = column < row.before.size() && column < row.after.size();
    const bool isFlagged = column < row.changed.size() && row.changed[column];
    return hasBoth && (isFlagged || isUnknown(sample, column) || row.before[column] != row.after[column]);
}

QList<QStandardItem*> beforeCells(const model::Sample& sample, const model::SampleRow& row)
{
    QList<QStandardItem*> cells{row.after.empty() ? cell("deleted", Tone::Danger) : cell("before", Tone::Muted)};
    for (std::size_t column = 0; column < std::min(row.before.size(), sample.columns.size()); ++column) {
        cells << valueCell(row.before[column]);
        if (changes(sample, row, column)) {
            cells.back()->setData(QVariant::fromValue(Tone::Muted), WashRole);
        }
    }
    return cells;
}

QList<QStandardItem*> afterCells(const model::Sample& sample, const model::SampleRow& row)
{
    QList<QStandardItem*> cells{cell(row.before.empty() ? "inserted" : "└ after", Tone::Muted)};
    for (std::size_t column = 0; column < std::min(row.after.size(), sample.columns.size()); ++column) {
        QStandardItem* item =
            isUnknown(sample, column) ? remarkCell("unknown", Tone::Caution) : valueCell(row.after[column]);
        if (changes(sample, row, column)) {
            item->setData(QVariant::fromValue(Tone::Caution), WashRole);
            item->setFont(boldened(item->font()));
        } else if (!row.before.empty()) {
            item->setData(QVariant::fromValue(Tone::Muted), InkRole);
        }
        cells << item;
    }
    return cells;
}

CellTable* makeSampleTable(const model::Sample& sample)
{
    QStringList headings{QString()};
    for (const std::string& column : sample.columns) {
        headings << visibleClipped(column, longestName);
    }
    auto* table = named("sampleTable", new CellTable(headings));
    for (const model::SampleRow& row : sample.rows) {
        if (!row.before.empty()) {
            table->root()->appendRow(beforeCells(sample, row));
        }
        if (!row.after.empty()) {
            table->root()->appendRow(afterCells(sample, row));
        }
    }
    table->fit();
    return table;
}

/// It names the changed columns, which in a wide table may lie out of sight.
QString captionOf(const model::Sample& sample)
{
    QStringList changed;
    for (std::size_t column = 0; column < sample.columns.size(); ++column) {
        if (std::ranges::any_of(sample.rows, [&](const auto& row) { return changes(sample, row, column); })) {
            changed << visibleClipped(sample.columns[column], longestName);
        }
    }
    const QString size = toQt(report::quantity(std::ssize(sample.rows), "sample row"));
    return dotted({visibleClipped(sample.relation, longestName), size + " to " + toQt(model::nameOf(sample.action)),
                   changed.isEmpty() ? QString() : "changes " + changed.join(", ")});
}

} // namespace

QWidget* makeSampleView(const std::vector<model::Sample>& samples)
{
    auto* tables = new QStackedWidget;
    for (const model::Sample& sample : samples) {
        tables->addWidget(makeSampleTable(sample));
    }
    auto* caption = new QHBoxLayout;
    caption->setContentsMargins(textInset, textInset, textInset, 0);
    if (samples.size() == 1) {
        caption->addWidget(named("sampleCaption", Label::paragraph(captionOf(samples.front()), Tone::Muted)));
    } else {
        auto* choice = named("sampleChoice", new QComboBox);
        choice->setAccessibleName("Sample");
        choice->setSizeAdjustPolicy(QComboBox::AdjustToMinimumContentsLengthWithIcon);
        for (const model::Sample& sample : samples) {
            choice->addItem(dotted({QString("Statement %1").arg(sample.statement + 1), captionOf(sample)}));
        }
        QObject::connect(choice, &QComboBox::currentIndexChanged, tables, &QStackedWidget::setCurrentIndex);
        caption->addWidget(choice);
    }
    auto* view = new QWidget;
    auto* column = new QVBoxLayout(view);
    column->setContentsMargins({});
    column->addLayout(caption);
    column->addWidget(tables, 1);
    return view;
}

} // namespace countersign::ui

#include "ui/access/MatrixView.h"

#include "ui/style/CellTable.h"
#include "ui/style/Label.h"
#include "ui/style/Layout.h"
#include "ui/style/Wording.h"

#include <QBoxLayout>
#include <QCheckBox>
#include <QHeaderView>
#include <QLineEdit>

#include <algorithm>

namespace countersign::ui {
namespace {

/// A matrix of no more lines than this is taken in at a glance.
constexpr std::size_t mostLinesWithoutFilter = 8;

QStringList matrixHeadings(std::size_t operations)
{
    const QStringList all{"Relation", "Persona", "Select", "Insert", "Update", "Delete", "Execute"};
    return all.first(2 + static_cast<qsizetype>(operations));
}

QStandardItem* entryCell(const report::MatrixEntry& entry)
{
    const bool isMarked = entry.hasChanged || entry.isFaulty;
    const Tone tone = toneOf(entry.tone);
    QStandardItem* item =
        cell((entry.isFaulty ? "✗ " : "") + toQt(entry.text), tone == Tone::Neutral && !isMarked ? Tone::Muted : tone);
    if (isMarked) {
        item->setFont(boldened(item->font()));
        item->setData(QVariant::fromValue(tone == Tone::Neutral ? Tone::Muted : tone), WashRole);
    }
    if (entry.isFaulty) {
        item->setData("Against the rules", Qt::AccessibleDescriptionRole);
    }
    return item;
}

} // namespace

MatrixView::MatrixView(const model::Access& access)
    : m_lines(report::matrixLines(access))
    , m_operations(report::operationCount(m_lines))
    , m_summary(toQt(report::matrixSummary(access.matrix)))
    , m_caption(named("matrixCaption", Label::paragraph({}, Tone::Muted)))
    , m_onlyMarked(named("onlyMarked", new QCheckBox("Only changes and faults", this)))
    , m_filter(named("matrixFilter", new QLineEdit(this)))
    , m_table(named("matrix", new CellTable(matrixHeadings(m_operations))))
{
    if (std::ranges::any_of(access.matrix, &model::MatrixCell::isFaulty)) {
        m_summary += " (✗)";
    }
    m_table->header()->setStretchLastSection(false);
    m_table->setAccessibleName("Who can do what");
    m_filter->setPlaceholderText("Find a relation or persona");
    m_filter->setAccessibleName(m_filter->placeholderText());
    m_filter->setFixedWidth(fontMetrics().horizontalAdvance(m_filter->placeholderText()) + 2 * pageMargin);
    const bool isLong = m_lines.size() > mostLinesWithoutFilter;
    m_filter->setVisible(isLong);
    m_onlyMarked->setVisible(isLong && std::ranges::any_of(m_lines, &report::MatrixLine::standsOut));

    auto* controls = new QHBoxLayout;
    controls->setContentsMargins(textInset, 0, 0, 0);
    controls->setSpacing(gap);
    controls->addWidget(m_caption, 1);
    controls->addWidget(m_onlyMarked);
    controls->addWidget(m_filter);
    auto* column = flushColumn(this, textInset);
    column->addLayout(controls);
    column->addWidget(m_table, 1);

    connect(m_onlyMarked, &QCheckBox::toggled, this, &MatrixView::fill);
    connect(m_filter, &QLineEdit::textChanged, this, &MatrixView::fill);
    fill();
    m_table->fit();
}

void MatrixView::fill()
{
    m_table->root()->removeRows(0, m_table->root()->rowCount());
    const QString sought = m_filter->text().trimmed();
    QString previous;
    for (const report::MatrixLine& line : m_lines) {
        const QString relation = toQt(line.relation);
        const QString persona = toQt(line.persona);
        const bool isSought =
            relation.contains(sought, Qt::CaseInsensitive) || persona.contains(sought, Qt::CaseInsensitive);
        if (!isSought || (m_onlyMarked->isChecked() && !line.standsOut())) {
            continue;
        }
        QList<QStandardItem*> cells{cell(std::exchange(previous, relation) == relation ? "" : relation), cell(persona)};
        for (std::size_t index = 0; index < m_operations; ++index) {
            cells << entryCell(line.entries.at(index));
        }
        m_table->root()->appendRow(cells);
    }
    m_caption->setText(m_table->root()->hasChildren() ? m_summary : "No relation or persona matches the filter.");
}

} // namespace countersign::ui

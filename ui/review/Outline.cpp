#include "ui/review/Outline.h"

#include "model/Names.h"
#include "report/Visible.h"
#include "report/Wording.h"
#include "ui/style/Wording.h"

#include <QHeaderView>

#include <algorithm>
#include <map>
#include <numeric>

namespace countersign::ui {
namespace {

enum OutlineColumn { NumberColumn, ClassColumn, SqlColumn, OutlineColumns };

QString outlineText(const model::Statement& statement, std::size_t place, int column)
{
    constexpr std::size_t longestExcerpt = 80;
    switch (column) {
    case NumberColumn:
        return QString::number(place + 1);
    case ClassColumn:
        return toQt(model::nameOf(statement.statementClass));
    default:
        return toQt(report::visibleExcerpt(statement.sql, longestExcerpt));
    }
}

Tone outlineInk(const model::Statement& statement, int column)
{
    if (column == NumberColumn) {
        return Tone::Muted;
    }
    return column == ClassColumn ? toneOf(statement.statementClass) : Tone::Neutral;
}

} // namespace

Outline::Outline(const std::vector<model::Statement>& statements)
    : m_statements(statements)
    , m_order(statements.size())
{
    std::iota(m_order.begin(), m_order.end(), 0);
    std::ranges::stable_sort(m_order, std::greater(),
                             [&](std::size_t place) { return statements[place].statementClass; });
}

int Outline::rowCount(const QModelIndex& parent) const
{
    return parent.isValid() ? 0 : static_cast<int>(m_order.size());
}

int Outline::columnCount(const QModelIndex& parent) const
{
    return parent.isValid() ? 0 : OutlineColumns;
}

QVariant Outline::data(const QModelIndex& index, int role) const
{
    if (!index.isValid()) {
        return {};
    }
    const std::size_t place = statementAt(index.row());
    const model::Statement& statement = m_statements[place];
    switch (role) {
    case Qt::DisplayRole:
        return outlineText(statement, place, index.column());
    case Qt::ForegroundRole:
        return inkOf(outlineInk(statement, index.column()));
    case Qt::FontRole:
        return index.column() == SqlColumn ? QVariant(codeFont()) : QVariant();
    case Qt::SizeHintRole:
        return QSize(0, QFontMetrics(codeFont()).height() + smallGap);
    case Qt::ToolTipRole:
        return plainToolTip(visibleMessage(statement.sql));
    default:
        return {};
    }
}

QTreeView* makeOutlineView(Outline* outline)
{
    auto* view = new QTreeView;
    outline->setParent(view);
    view->setAccessibleName("Statements, the worst first");
    view->setUniformRowHeights(true);
    view->setModel(outline);
    view->setFrameShape(QFrame::NoFrame);
    view->setHeaderHidden(true);
    view->setRootIsDecorated(false);
    view->setAllColumnsShowFocus(true);
    const QFontMetrics metrics = view->fontMetrics();
    view->header()->setMinimumSectionSize(0);
    view->setColumnWidth(NumberColumn, metrics.horizontalAdvance(QString::number(outline->rowCount())) + gap);
    view->setColumnWidth(ClassColumn, metrics.horizontalAdvance("destructive") + gap);
    return view;
}

QString tallyText(const std::vector<model::Statement>& statements)
{
    std::map<model::StatementClass, std::int64_t, std::greater<>> counts;
    for (const model::Statement& statement : statements) {
        ++counts[statement.statementClass];
    }
    QStringList parts;
    for (const auto& [statementClass, count] : counts) {
        parts << toQt(report::number(count)) + ' ' + toQt(model::nameOf(statementClass));
    }
    const QString total = toQt(report::quantity(std::ssize(statements), "statement"));
    return statements.size() > 1 ? total + ": " + parts.join(", ") : total;
}

} // namespace countersign::ui

#include "report/ImpactPage.h"

#include "model/Names.h"
#include "model/Text.h"
#include "report/DiffLines.h"
#include "report/Remarks.h"
#include "report/Visible.h"
#include "report/Wording.h"

#include <fmt/core.h>

#include <algorithm>

namespace countersign::report {
namespace {

std::string sampleCell(const std::vector<model::Value>& values, std::size_t column)
{
    constexpr std::size_t widestCell = 32;
    return column < values.size() ? model::abbreviate(valueText(values[column]), widestCell) : "unknown";
}

/// Says so where a change lies in the part of the value that is cut off.
std::string cellAfter(const model::SampleRow& row, std::size_t column)
{
    const std::string text = sampleCell(row.after, column);
    const bool isChanged = column < row.changed.size() && row.changed[column];
    return isChanged && text == sampleCell(row.before, column) ? text + " (changed)" : text;
}

TableRow sampleLine(const model::Sample& sample, const model::SampleRow& row, bool isAfter)
{
    TableRow cells{isAfter ? "+" : "-"};
    for (std::size_t column = 0; column < sample.columns.size(); ++column) {
        const bool isUnknown = std::ranges::count(sample.unknownColumns, sample.columns[column]) > 0;
        if (isAfter) {
            cells.push_back(isUnknown ? "unknown" : cellAfter(row, column));
        } else {
            cells.push_back(sampleCell(row.before, column));
        }
    }
    return cells;
}

void drawSample(Page& page, const model::Sample& sample)
{
    std::vector<TableRow> table{{""}};
    std::ranges::transform(sample.columns, std::back_inserter(table.front()), visible);
    for (const model::SampleRow& row : sample.rows) {
        if (!row.before.empty()) {
            table.push_back(sampleLine(sample, row, false));
        }
        if (!row.after.empty()) {
            table.push_back(sampleLine(sample, row, true));
        }
    }
    page.heading(fmt::format("Sample of {} (statement {}, {})", visible(sample.relation), sample.statement + 1,
                             model::nameOf(sample.action)));
    page.table(table);
}

void drawRows(Page& page, const model::Impact& impact)
{
    page.heading("Rows");
    std::vector<TableRow> table;
    table.reserve(impact.rows.size());
    for (const model::RowChange& change : impact.rows) {
        table.push_back({visible(change.relation), std::string(model::nameOf(change.action)), share(change),
                         basisText(change) + (change.through.empty() ? "" : ", through " + visible(change.through))});
    }
    page.table(table);
    if (!impact.rowsAreComplete) {
        page.line(impact.rows.empty() ? "  Unknown." : "  Unknown whether other rows change too.", Tone::Doubt);
    } else if (impact.rows.empty()) {
        page.line("  None change.");
    }
}

void drawObjects(Page& page, const model::Impact& impact)
{
    std::vector<TableRow> table;
    for (const ChangedObject& object : changedObjects(impact)) {
        table.push_back({object.action, object.kind, object.name, object.consequence});
    }
    if (!table.empty()) {
        page.heading("Objects");
        page.table(table);
    }
}

/// An addition is not green, which would say that it is safe.
Tone toneOfDiffLine(DiffLine::Kind kind)
{
    if (kind == DiffLine::Kind::Removed) {
        return Tone::Risk;
    }
    return kind == DiffLine::Kind::Added ? Tone::Strong : Tone::Plain;
}

void drawSchema(Page& page, const model::Request& request)
{
    const model::Impact& impact = request.evidence.impact;
    page.heading("Schema");
    for (const DiffLine& line : diffLines(impact.schemaDiff)) {
        if (line.kind == DiffLine::Kind::Title) {
            page.wrappedLine("  " + line.text);
        } else {
            page.quotation("", line.text, toneOfDiffLine(line.kind));
        }
    }
    if (impact.failure) {
        page.line("  Unknown from the statement that fails onwards.", Tone::Doubt);
    } else if (!impact.isRehearsed) {
        page.line("  Unknown: the change was not rehearsed.", Tone::Doubt);
    } else if (const auto caveat = schemaCaveat(request)) {
        page.line("  " + *caveat, Tone::Doubt);
    } else if (impact.schemaDiff.empty()) {
        page.line("  It does not change.");
    }
}

void drawCost(Page& page, const model::Request& request)
{
    const std::vector<Remark> remarks = costRemarks(request);
    if (!remarks.empty()) {
        page.heading("Cost");
    }
    for (const Remark& remark : remarks) {
        page.line(fmt::format("  {:<11}  {}", remark.label, remark.text), remark.tone);
    }
}

} // namespace

void drawImpact(Page& page, const model::Request& request)
{
    const model::Impact& impact = request.evidence.impact;
    drawRows(page, impact);
    for (const model::Sample& sample : impact.samples) {
        if (!sample.rows.empty()) {
            drawSample(page, sample);
        }
    }
    drawObjects(page, impact);
    drawSchema(page, request);
    drawCost(page, request);
    if (!impact.notes.empty()) {
        page.heading("Notes");
    }
    for (const std::string& note : impact.notes) {
        page.line("  " + visible(note));
    }
}

} // namespace countersign::report

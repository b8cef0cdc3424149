#include "ui/history/LineDelegate.h"

#include "report/Visible.h"
#include "report/Wording.h"
#include "ui/history/HistoryModel.h"
#include "ui/style/Wording.h"

namespace countersign::ui {
namespace {

QString briefText(std::string_view text)
{
    return toQt(report::visibleExcerpt(text, 120));
}

bool leadsWithSql(const model::HistoryLine& line)
{
    return (line.request || line.statementClass) && !line.excerpt.empty();
}

QString standingTextOf(const model::HistoryLine& line)
{
    return line.request ? toQt(report::stateText(line.request->state)) : briefText(line.title);
}

Tone standingToneOf(const model::HistoryLine& line)
{
    if (line.request) {
        return toneOf(line.request->state);
    }
    return line.kind == model::EntryKind::Refusal ? Tone::Caution : Tone::Muted;
}

} // namespace

QString firstLineOf(const model::HistoryLine& line)
{
    return briefText(leadsWithSql(line) ? line.excerpt : line.title);
}

QString partiesOf(const model::HistoryLine& line)
{
    QStringList parties{briefText(line.target), briefText(line.agent)};
    for (const std::string& approver : line.approvers) {
        parties << briefText(approver);
    }
    return dotted(parties);
}

QString spokenTextOf(const model::HistoryLine& line)
{
    return dotted({standingTextOf(line), briefText(line.excerpt), partiesOf(line), localTime(line.time)});
}

LineDelegate::LineDelegate(const HistoryModel& lines)
    : m_lines(lines)
{
}

EntryDelegate::Lines LineDelegate::linesAt(int row) const
{
    const model::HistoryLine* line = m_lines.lineAt(row);
    if (line == nullptr) {
        return {};
    }
    if (leadsWithSql(*line)) {
        return {true, partiesOf(*line), standingTextOf(*line), standingToneOf(*line), localTime(line->time)};
    }
    return {false, briefText(line->excerpt), partiesOf(*line), Tone::Muted, localTime(line->time)};
}

} // namespace countersign::ui

#include "ui/history/LineDelegate.h"

#include "ui/history/HistoryModel.h"
#include "ui/history/HistoryWording.h"
#include "ui/style/Wording.h"

namespace countersign::ui {
namespace {

Tone standingToneOf(const model::HistoryLine& line)
{
    if (line.request) {
        return toneOf(line.request->state);
    }
    return line.kind == model::EntryKind::Refusal ? Tone::Caution : Tone::Muted;
}

} // namespace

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

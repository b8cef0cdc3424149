#include "ui/history/HistoryWording.h"

#include "report/Visible.h"
#include "report/Wording.h"
#include "ui/style/Wording.h"

namespace countersign::ui {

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

QString entriesText(std::int64_t count)
{
    return toQt(report::number(count)) + (count == 1 ? " entry" : " entries");
}

} // namespace countersign::ui

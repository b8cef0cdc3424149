#include "ui/history/Period.h"

#include "report/Wording.h"
#include "ui/style/Wording.h"

#include <QDateTime>

namespace countersign::ui {

QString periodText(os::Time since, os::Time until)
{
    const QDateTime first = QDateTime::fromSecsSinceEpoch(since.time_since_epoch().count());
    const QDateTime last = QDateTime::fromSecsSinceEpoch(until.time_since_epoch().count());
    const QString clock = first.time().second() == 0 && last.time().second() == 0 ? "HH:mm" : "HH:mm:ss";
    const QString day = "yyyy-MM-dd ";
    return first.toString(day + clock) + " to " + last.toString(first.date() == last.date() ? clock : day + clock);
}

QString entriesText(std::int64_t count)
{
    return toQt(report::number(count)) + (count == 1 ? " entry" : " entries");
}

} // namespace countersign::ui

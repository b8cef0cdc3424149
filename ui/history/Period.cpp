#include "ui/history/Period.h"

#include <QDateTime>

namespace countersign::ui {
namespace {

QDateTime localOf(os::Time time)
{
    return QDateTime::fromSecsSinceEpoch(time.time_since_epoch().count());
}

QString spanText(const QDateTime& first, const QDateTime& last, const QString& day)
{
    const QString clock = first.time().second() == 0 && last.time().second() == 0 ? "HH:mm" : "HH:mm:ss";
    return first.toString(day + clock) + " to " + last.toString(first.date() == last.date() ? clock : day + clock);
}

} // namespace

QString periodText(os::Time since, os::Time until)
{
    return spanText(localOf(since), localOf(until), "yyyy-MM-dd ");
}

QString shortPeriodText(os::Time since, os::Time until)
{
    const int year = QDate::currentDate().year();
    const bool isThisYear = localOf(since).date().year() == year && localOf(until).date().year() == year;
    return isThisYear ? spanText(localOf(since), localOf(until), "d MMM ") : periodText(since, until);
}

} // namespace countersign::ui

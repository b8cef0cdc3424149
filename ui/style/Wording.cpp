#include "ui/style/Wording.h"

#include "report/Visible.h"

#include <QDateTime>

namespace countersign::ui {

QString toQt(std::string_view text)
{
    return QString::fromUtf8(text.data(), static_cast<qsizetype>(text.size()));
}

QString visibleText(std::string_view text)
{
    return toQt(report::visible(text));
}

QString visibleMessage(std::string_view text)
{
    return toQt(report::visibleExcerpt(text, 500));
}

QString localTime(os::Time time)
{
    return QDateTime::fromSecsSinceEpoch(time.time_since_epoch().count()).toString("yyyy-MM-dd HH:mm:ss");
}

QString dotted(QStringList parts)
{
    parts.removeAll(QString());
    return parts.join(" · ");
}

QString counted(const QString& title, std::size_t count)
{
    return count == 0 ? title : title + QString(" (%1)").arg(count);
}

Tone toneOf(report::Tone tone)
{
    switch (tone) {
    case report::Tone::Good:
        return Tone::Good;
    case report::Tone::Doubt:
        return Tone::Caution;
    case report::Tone::Risk:
        return Tone::Danger;
    case report::Tone::Plain:
    case report::Tone::Strong:
        break;
    }
    return Tone::Neutral;
}

Tone toneOf(model::RequestState state)
{
    switch (state) {
    case model::RequestState::Succeeded:
        return Tone::Good;
    case model::RequestState::Failed:
        return Tone::Caution;
    case model::RequestState::InDoubt:
        return Tone::Danger;
    default:
        return Tone::Neutral;
    }
}

Tone toneOf(model::StatementClass statementClass)
{
    if (statementClass == model::StatementClass::Destructive) {
        return Tone::Danger;
    }
    return statementClass >= model::StatementClass::Access ? Tone::Caution : Tone::Neutral;
}

QString plainToolTip(const QString& text)
{
    return text.isEmpty() ? text : QStringLiteral("<p style='white-space:pre-wrap'>%1</p>").arg(text.toHtmlEscaped());
}

} // namespace countersign::ui

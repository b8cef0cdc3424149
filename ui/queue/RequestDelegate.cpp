#include "ui/queue/RequestDelegate.h"

#include "model/Names.h"
#include "report/Wording.h"
#include "ui/decide/Standing.h"
#include "ui/style/Clipped.h"
#include "ui/style/Wording.h"

namespace countersign::ui {
namespace {

struct Standing {
    QString text;
    Tone tone;
};

Standing standingOf(const model::RequestSummary& summary, const report::Remark& access)
{
    if (summary.state == model::RequestState::Reviewing) {
        return {"Reviewing…", Tone::Muted};
    }
    if (summary.state != model::RequestState::Pending) {
        return {toQt(report::stateText(summary.state)), toneOf(summary.state)};
    }
    // A mere doubt about access must not displace the word "Destructive".
    if (!access.text.empty() &&
        (access.tone == report::Tone::Risk || summary.statementClass < model::StatementClass::Opaque)) {
        return {clipped(toQt(access.text)), toneOf(access.tone)};
    }
    if (summary.verdict == model::Verdict::Violated) {
        return {toQt(report::verdictText(*summary.verdict)), Tone::Danger};
    }
    QString name = toQt(model::nameOf(summary.statementClass));
    name[0] = name[0].toUpper();
    return {name, toneOf(summary.statementClass)};
}

QString timeOf(const model::RequestSummary& summary)
{
    return model::isUndecided(summary.state) ? countdownText(summary, os::now()) : localTime(summary.created);
}

} // namespace

RequestDelegate::RequestDelegate(const RequestListModel& requests)
    : m_requests(requests)
{
}

EntryDelegate::Lines RequestDelegate::linesAt(int row) const
{
    const model::RequestSummary& summary = m_requests.summaryAt(row);
    const Standing standing = standingOf(summary, m_requests.accessAt(row));
    return {!m_requests.hasTitleAt(row),
            dotted({signatureCount(summary), visibleClipped(summary.target, longestName),
                    visibleClipped(summary.environment, longestName), visibleClipped(summary.agent, longestName)}),
            standing.text, standing.tone, timeOf(summary)};
}

} // namespace countersign::ui

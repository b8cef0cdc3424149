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
    // A mere doubt about access must not displace the word "Destructive".
    if (!access.text.empty() &&
        (access.tone == report::Tone::Risk || summary.statementClass < model::StatementClass::Opaque)) {
        return {clipped(toQt(access.text)), toneOf(access.tone)};
    }
    if (summary.verdict == model::Verdict::Violated) {
        return {toQt(report::verdictText(*summary.verdict)), Tone::Danger};
    }
    return {toQt(report::nameAsWords(model::nameOf(summary.statementClass))), toneOf(summary.statementClass)};
}

} // namespace

RequestDelegate::RequestDelegate(const RequestListModel& requests, const QueueFilter& filter)
    : m_requests(requests)
    , m_filter(filter)
{
}

EntryDelegate::Lines RequestDelegate::linesAt(int row) const
{
    const int source = m_filter.sourceRow(row);
    const model::RequestSummary& summary = m_requests.summaryAt(source);
    const Standing standing = standingOf(summary, m_requests.accessAt(source));
    return {!m_requests.hasTitleAt(source),
            dotted({signatureCount(summary), visibleClipped(summary.target, longestName),
                    visibleClipped(summary.environment, longestName), visibleClipped(summary.agent, longestName)}),
            standing.text, standing.tone, countdownText(summary, os::now())};
}

} // namespace countersign::ui

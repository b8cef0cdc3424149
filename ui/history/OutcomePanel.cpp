#include "ui/history/OutcomePanel.h"

#include "report/Manner.h"
#include "report/Remarks.h"
#include "report/Wording.h"
#include "ui/history/SignatureCheck.h"
#include "ui/style/Wording.h"

#include <QBoxLayout>

#include <algorithm>

namespace countersign::ui {
namespace {

constexpr std::size_t mostListedChanges = 12;

struct CheckedDecision {
    SignatureCheck check;
    /// None unless the receipt is signed by its key, for the very bytes that are on the screen.
    std::optional<model::Decision> decision;
};

CheckedDecision checkDecision(const model::AcceptedReceipt& accepted, const Document* document,
                              const signing::Approvers* enrolled)
{
    const SignatureCheck check = checkSignature(accepted, enrolled);
    if (!check.isValid) {
        return {check, {}};
    }
    if (document == nullptr) {
        return {{false, Tone::Caution, "Signature not checked: the request that it signs is not on the screen."}, {}};
    }
    try {
        model::Decision decision = model::decodeDecision(accepted.receipt.decision);
        if (decision.requestSha256 == document->sha256()) {
            return {check, std::move(decision)};
        }
        return {failedSignature(accepted, "does not match this request"), {}};
    } catch (const model::FormatError&) {
        return {failedSignature(accepted, "holds no decision that this console can read"), {}};
    }
}

bool needsApproval(model::RequestState state)
{
    using enum model::RequestState;
    return state == Approved || state == Running || state == Succeeded || state == InDoubt;
}

QString decisionText(const std::string& approver, const model::Decision& decision)
{
    const bool approves = decision.kind == model::DecisionKind::Approve;
    const QString cap = decision.maxRows ? "at most " + toQt(report::quantity(*decision.maxRows, "row")) : "no row cap";
    return dotted({(approves ? "Approved by " : "Rejected by ") + visibleText(approver), localTime(decision.time),
                   approves ? cap : QString(),
                   decision.reason.empty() ? QString() : "“" + visibleMessage(decision.reason) + "”"});
}

QString changedRowsText(const model::Outcome& outcome, const Document* document)
{
    const std::vector<std::string> rows =
        report::realAndPredicted(outcome, document == nullptr ? model::Impact() : document->request().evidence.impact);
    QStringList changes;
    for (const std::string& change : std::span(rows).first(std::min(rows.size(), mostListedChanges))) {
        changes << toQt(change);
    }
    if (rows.size() > mostListedChanges) {
        changes << QString("and %1 more").arg(rows.size() - mostListedChanges);
    }
    return dotted(changes);
}

QString outcomeText(const model::RequestRecord& record, const Document* document)
{
    if (!record.outcome) {
        return record.summary.state == model::RequestState::Approved && document != nullptr
                   ? toQt(report::whenItRuns(document->request()))
                   : QString();
    }
    // A rejection's detail is its reason, which stands beside the approver's name.
    const bool isRejected = record.outcome->state == model::RequestState::Rejected;
    QStringList lines{isRejected ? "Nothing ran." : visibleMessage(record.outcome->detail),
                      changedRowsText(*record.outcome, document)};
    if (record.outcome->state == model::RequestState::InDoubt) {
        lines << "The gate never retries this. Look at the database to see whether it took effect.";
    }
    lines.removeAll(QString());
    return lines.join('\n');
}

} // namespace

OutcomePanel::OutcomePanel(const RequestPane& pane, const GateLink& link)
    : m_pane(pane)
    , m_link(link)
    , m_state(named("outcomeState", new Label))
    , m_outcome(named("outcome", Label::paragraph()))
    , m_decisions(named("decisions", Label::paragraph()))
    , m_signatures(named("signatures", Label::paragraph()))
{
    m_state->setFont(boldened(font(), 1.15));
    auto* column = new QVBoxLayout(this);
    column->setContentsMargins(gap, gap, gap, gap);
    column->setSpacing(smallGap);
    for (Label* label : {m_state, m_outcome, m_decisions, m_signatures}) {
        column->addWidget(label);
    }
    connect(&pane, &RequestPane::changed, this, &OutcomePanel::refresh);
    connect(&link, &GateLink::statusChanged, this, &OutcomePanel::refresh);
    hide();
}

void OutcomePanel::refresh()
{
    const auto& record = m_pane.record();
    setVisible(record.has_value());
    if (!record) {
        return;
    }
    const Tone tone = toneOf(record->summary.state);
    setTone(tone == Tone::Neutral ? Tone::Muted : tone);
    m_state->say(toQt(report::stateText(record->summary.state)), tone);
    m_outcome->say(outcomeText(*record, m_pane.document().get()), Tone::Neutral);

    showReceipts(*record);
}

void OutcomePanel::showReceipts(const model::RequestRecord& record)
{
    const signing::Approvers* enrolled = m_link.gate() ? &m_link.gate()->approvers : nullptr;
    QStringList decisions;
    QStringList checks;
    Tone worst = Tone::Good;
    bool isApproved = false;
    for (const model::AcceptedReceipt& accepted : record.receipts) {
        const auto [check, decision] = checkDecision(accepted, m_pane.document().get(), enrolled);
        if (decision) {
            decisions << decisionText(accepted.approver, *decision);
            isApproved = isApproved || decision->kind == model::DecisionKind::Approve;
        }
        checks << check.text;
        worst = std::max(worst, check.tone);
    }
    if (needsApproval(record.summary.state) && !isApproved && decisions.size() == checks.size()) {
        checks << "✗ No signed approval is on record for this request. Run countersign audit verify.";
        worst = Tone::Danger;
    }
    m_decisions->say(decisions.join('\n'), Tone::Neutral);
    m_signatures->say(checks.join('\n'), worst);
    if (worst == Tone::Danger) {
        setTone(worst);
        m_state->say(m_state->text() + ", but the record fails its signature check", worst);
    } else if (worst == Tone::Caution && toneOf(record.summary.state) == Tone::Good) {
        setTone(Tone::Muted);
    }
}

} // namespace countersign::ui

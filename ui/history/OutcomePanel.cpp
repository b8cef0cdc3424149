#include "ui/history/OutcomePanel.h"

#include "report/Remarks.h"
#include "report/Wording.h"
#include "signing/SshSignature.h"
#include "ui/style/Wording.h"

#include <QBoxLayout>

namespace countersign::ui {
namespace {

constexpr std::size_t mostListedChanges = 12;

/// None unless the receipt is signed by its key, for the very bytes that are on the screen.
std::optional<model::Decision> checkedDecision(const model::AcceptedReceipt& accepted, const Document* document)
{
    const auto signer = signing::signerOf(accepted.receipt.signature, accepted.receipt.decision);
    if (document == nullptr || !signer || signer->toOpenSsh() != accepted.publicKey) {
        return std::nullopt;
    }
    try {
        model::Decision decision = model::decodeDecision(accepted.receipt.decision);
        return decision.requestSha256 == document->sha256() ? std::optional(std::move(decision)) : std::nullopt;
    } catch (const model::FormatError&) {
        return std::nullopt;
    }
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
        return record.summary.state == model::RequestState::Approved
                   ? "It runs once, when the agent sends it again before the receipt expires."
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

OutcomePanel::OutcomePanel(const RequestPane& pane)
    : m_pane(pane)
    , m_state(named("outcomeState", new Label))
    , m_outcome(named("outcome", Label::paragraph()))
    , m_decisions(named("decisions", Label::paragraph()))
{
    m_state->setFont(boldened(font(), 1.15));
    auto* column = new QVBoxLayout(this);
    column->setContentsMargins(gap, gap, gap, gap);
    column->setSpacing(smallGap);
    for (Label* label : {m_state, m_outcome, m_decisions}) {
        column->addWidget(label);
    }
    connect(&pane, &RequestPane::changed, this, &OutcomePanel::refresh);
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

    QStringList lines;
    bool areSound = true;
    for (const model::AcceptedReceipt& accepted : record->receipts) {
        const auto decision = checkedDecision(accepted, m_pane.document().get());
        areSound = areSound && decision;
        lines << (decision ? decisionText(accepted.approver, *decision)
                           : "The receipt in the name of " + visibleText(accepted.approver) +
                                 " does not match this request. Run countersign audit verify.");
    }
    m_decisions->say(lines.join('\n'), areSound ? Tone::Neutral : Tone::Danger);
}

} // namespace countersign::ui

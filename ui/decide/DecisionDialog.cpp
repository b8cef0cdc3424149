#include "ui/decide/DecisionDialog.h"

#include "report/Wording.h"
#include "ui/decide/DecisionCall.h"
#include "ui/decide/Standing.h"
#include "ui/review/Overview.h"
#include "ui/style/Wording.h"

#include <QPushButton>

namespace countersign::ui {

DecisionDialog::DecisionDialog(std::shared_ptr<const Document> document, model::DecisionKind kind, KeyHolder& keys,
                               GateLink& link, QWidget* parent)
    : SigningDialog(keys, link, parent)
    , m_document(std::move(document))
    , m_gateLink(link)
    , m_form(new ChoiceForm(m_document->request(), kind))
    , m_signatures(named("signatures", Label::paragraph()))
{
    const model::Request& request = m_document->request();
    const bool approves = kind == model::DecisionKind::Approve;
    setWindowTitle(approves ? "Approve request" : "Reject request");
    connect(&link, &GateLink::changed, this, [this](const model::RequestSummary& summary) {
        if (summary.id == m_document->request().id) {
            follow(summary);
        }
    });
    m_signatures->hide();
    QPushButton* sign =
        compose({makeTargetBanner(request.target), makeHeadline(request), makeVerdicts(request), m_signatures}, m_form,
                approves ? "Sign and approve" : "Sign and reject");
    // Enter in a field may reject, but never approves.
    sign->setDefault(!approves);
}

void DecisionDialog::follow(const model::RequestSummary& summary)
{
    const bool wasPending = std::exchange(m_state, summary.state) == model::RequestState::Pending;
    m_signatures->say(signaturesText(summary), Tone::Neutral);
    refresh();
    if (wasPending && m_state != model::RequestState::Pending && !summary.approvers.empty()) {
        m_gateLink.call(control::GetRequest{summary.id}, this, [this](const control::ReplyBody& reply) {
            if (const auto* record = std::get_if<model::RequestRecord>(&reply)) {
                m_settledBy = settledByText(*record);
                refresh();
            }
        });
    }
}

bool DecisionDialog::isComplete() const
{
    return m_form->choice().has_value();
}

QString DecisionDialog::lapse() const
{
    if (m_state == model::RequestState::Pending) {
        return {};
    }
    if (!m_settledBy.isEmpty()) {
        return m_settledBy + " meanwhile, and the first valid decision stands. The history has the details.";
    }
    return "This request no longer waits for a decision: " + toQt(report::stateText(m_state)).toLower() +
           ". The history has the details.";
}

control::CallBody DecisionDialog::signedCall(const signing::Signer& signer) const
{
    return decisionCall(*m_document, m_form->choice().value(), signer);
}

std::optional<QString> DecisionDialog::receive(const control::ReplyBody& reply)
{
    if (std::holds_alternative<control::Accepted>(reply)) {
        return std::nullopt;
    }
    if (std::holds_alternative<signing::Refusal>(reply)) {
        return failureText(reply);
    }
    return failureText(reply) + " Look in the history to see whether your decision was recorded.";
}

} // namespace countersign::ui

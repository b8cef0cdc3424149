#include "ui/decide/DecisionDialog.h"

#include "report/Wording.h"
#include "ui/review/Overview.h"
#include "ui/style/Wording.h"

#include <QPushButton>

namespace countersign::ui {

DecisionDialog::DecisionDialog(std::shared_ptr<const Document> document, model::DecisionKind kind, KeyHolder& keys,
                               GateLink& link, QWidget* parent)
    : SigningDialog(keys, link, parent)
    , m_document(std::move(document))
    , m_form(new ChoiceForm(m_document->request(), kind))
{
    const model::Request& request = m_document->request();
    const bool approves = kind == model::DecisionKind::Approve;
    setWindowTitle(approves ? "Approve request" : "Reject request");
    connect(&link, &GateLink::changed, this, [this](const model::RequestSummary& summary) {
        if (summary.id == m_document->request().id) {
            m_state = summary.state;
            refresh();
        }
    });
    QPushButton* sign = compose({makeTargetBanner(request.target), makeHeadline(request), makeVerdicts(request)},
                                m_form, approves ? "Sign and approve" : "Sign and reject");
    // Enter in a field may reject, but never approves.
    sign->setDefault(!approves);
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
    return "This request no longer waits for a decision: " + toQt(report::stateText(m_state)).toLower() +
           ". The history has the details.";
}

control::CallBody DecisionDialog::signedCall(const signing::Signer& signer) const
{
    return control::Decide{m_document->request().id,
                           signing::makeReceipt(m_document->bytes(), m_form->choice().value(), os::now(), signer)};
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

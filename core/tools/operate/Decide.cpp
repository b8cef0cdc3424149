#include "operate/Decide.h"

#include "model/ApprovalRules.h"
#include "operate/Inspect.h"
#include "report/Headline.h"
#include "report/Manner.h"
#include "report/Visible.h"
#include "report/Wording.h"

#include <ostream>
#include <thread>

namespace countersign::operate {
namespace {

/// A review usually takes a moment, and a script may decide as soon as it sees the request's id.
model::RequestRecord fetchReviewed(control::Client& gate, const model::RequestId& id)
{
    constexpr std::chrono::seconds patience{60};
    const auto deadline = std::chrono::steady_clock::now() + patience;
    model::RequestRecord record = fetchRecord(gate, id);
    while (record.summary.state == model::RequestState::Reviewing && std::chrono::steady_clock::now() < deadline) {
        std::this_thread::sleep_for(std::chrono::milliseconds(100));
        record = fetchRecord(gate, id);
    }
    return record;
}

std::string_view adviceOn(signing::RefusalCause cause)
{
    switch (cause) {
    case signing::RefusalCause::MissingConfirmation:
        return "\nGive it with --confirm.";
    case signing::RefusalCause::MissingReason:
        return "\nGive it with --reason.";
    case signing::RefusalCause::UnenforceableCap:
        return "\nLeave out --max-rows.";
    case signing::RefusalCause::Unenrolled:
        return "\nThe gate's administrator enrols keys with `countersign approver`.";
    default:
        return "";
    }
}

void printAcceptance(const model::Request& request, const signing::Choice& choice, const control::Accepted& accepted,
                     std::ostream& out)
{
    const bool isApproval = choice.kind == model::DecisionKind::Approve;
    out << (isApproval ? "Approved " : "Rejected ") << report::visible(request.id) << " on "
        << report::visible(request.target.name) << " as " << report::visible(accepted.approver) << ": "
        << report::headline(request) << '\n';
    if (!isApproval) {
        return;
    }
    out << report::rowCapText(request, choice.maxRows) << '\n';
    if (accepted.summary.state == model::RequestState::Pending) {
        out << "It needs another approver before it runs.\n";
    } else if (request.isUnattended || request.toolRun) {
        out << report::whenItRuns(request) << '\n';
    } else if (accepted.summary.state == model::RequestState::Approved && !accepted.summary.isAwaited) {
        out << "No client is waiting, so it runs when the agent sends it again.\n";
    }
}

} // namespace

void decide(control::Client& gate, const model::RequestId& id, signing::Choice choice, const signing::Signer& signer,
            std::ostream& out)
{
    const model::RequestRecord record = fetchReviewed(gate, id);
    const std::string& document = documentOf(record);
    const model::Request request = model::decodeRequest(document);
    if (request.id != id) {
        throw Error("the gate sent another request than " + id + ", so nothing was signed");
    }
    if (choice.kind == model::DecisionKind::Approve && !choice.maxRows) {
        choice.maxRows = model::proposedRowCap(request);
    }

    const control::DecideResult result = gate.decide(id, signing::makeReceipt(document, choice, os::now(), signer));
    if (const auto* refusal = std::get_if<signing::Refusal>(&result)) {
        throw Error("the gate refused the decision: " + refusal->message + std::string(adviceOn(refusal->cause)));
    }
    printAcceptance(request, choice, std::get<control::Accepted>(result), out);
}

} // namespace countersign::operate

// The part of Queue for requests that run on approval, with no client waiting.
#include "queue/Queue.h"
#include "queue/Ticket.h"

namespace countersign::queue {

std::variant<Admission, Refusal> Queue::submit(model::Request draft, Reviewer reviewer, Dispatcher dispatcher)
{
    draft.isUnattended = true;
    const auto place = placeFor(draft);
    if (const auto* refusal = std::get_if<Refusal>(&place)) {
        return *refusal;
    }
    if (const auto& earlier = std::get<TicketPtr>(place)) {
        return Admission{earlier->request->id, false};
    }
    const auto id = create(std::move(draft), std::nullopt, std::move(reviewer)).id;
    const auto ticket = find(id);
    ticket->dispatcher = std::move(dispatcher);
    ticket->reviewer(id);
    return Admission{id, false};
}

std::variant<Admission, Refusal> Queue::attend(const model::RequestId& id, const model::Request& draft, Waiter waiter)
{
    const auto ticket = find(id);
    if (!ticket || !ticket->request->isUnattended || ticket->phase != Ticket::Phase::Approved) {
        return Refusal{Refusal::Kind::Withdrawn, "It ended before it could run."};
    }
    if (!ticket->asksTheSameAs(draft)) {
        const std::string why = "Nothing ran: the target, its settings or the objects that the text names have changed "
                                "since the review. Submitting it again gets a fresh review.";
        close(ticket, {model::RequestState::Failed, why}, Refusal::Kind::Withdrawn);
        return Refusal{Refusal::Kind::Withdrawn, why};
    }
    return join(ticket, std::move(waiter));
}

} // namespace countersign::queue

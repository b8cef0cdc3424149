#include "session/ReceiptWarrant.h"

#include <algorithm>

namespace countersign::session {
namespace {

classify::CatalogChange foreseenChange(const Batch& batch)
{
    auto foreseen = classify::CatalogChange::None;
    for (const auto& step : batch.steps) {
        if (step.startsStatement && step.classification) {
            foreseen = std::max(foreseen, step.classification->catalogChange);
        }
    }
    return foreseen;
}

} // namespace

ReceiptWarrant::ReceiptWarrant(signing::VerifiedReceipt receipt, const Batch& batch)
    : m_receipt(std::move(receipt))
    , m_guard(m_receipt.request(), m_receipt.decision().maxRows, foreseenChange(batch))
{
    if (!m_receipt.approves()) {
        throw std::logic_error("a held statement was about to run against a rejection");
    }
}

std::optional<review::Breach> ReceiptWarrant::before(postgres::Backend& backend, std::optional<std::size_t> statement)
{
    return m_guard.before(backend, statement);
}

void ReceiptWarrant::finish(Host& host, model::Outcome outcome, os::Job recorded)
{
    host.finish(m_receipt.request().id, std::move(outcome), std::move(recorded));
}

} // namespace countersign::session

#include "queue/Recovery.h"

#include "ledger/Reader.h"
#include "model/Encoding.h"
#include "model/Names.h"

#include <spdlog/spdlog.h>

#include <future>

namespace countersign::queue {

namespace {

std::optional<model::Decision> lastDecision(const model::RequestRecord& record)
{
    if (record.receipts.empty()) {
        return std::nullopt;
    }
    try {
        return model::decodeDecision(record.receipts.back().receipt.decision);
    } catch (const model::FormatError&) {
        // That is for verification to report, which takes a gate that starts.
        return std::nullopt;
    }
}

model::Outcome outcomeAfterRestart(const model::RequestRecord& record)
{
    using enum model::RequestState;
    if (const auto decision = lastDecision(record); decision && decision->kind == model::DecisionKind::Reject) {
        return {Rejected, decision->reason};
    }
    const auto state = record.summary.state;
    if (state == Running) {
        return {InDoubt, "The gate stopped while it was running. Only the target can tell whether it was committed."};
    }
    if (state == Approved) {
        return {Withdrawn, "The gate stopped before its approval was used. Nothing ran."};
    }
    return {Withdrawn, "The gate stopped before it was decided. Nothing ran."};
}

} // namespace

void closeLeftovers(ledger::Ledger& ledger)
{
    std::vector<std::future<ledger::Failure>> results;
    const ledger::Reader reader(ledger.path());
    for (const auto& summary : reader.unclosed()) {
        auto outcome = outcomeAfterRestart(reader.record(summary.id).value());
        spdlog::warn("request {} was left open, and is now {}", summary.id, nameOf(outcome.state));
        const auto result = std::make_shared<std::promise<ledger::Failure>>();
        results.push_back(result->get_future());
        ledger.append(ledger::RequestClosed{summary.id, std::move(outcome)},
                      [result](const ledger::Failure& failure) { result->set_value(failure); });
    }
    for (auto& result : results) {
        if (const auto failure = result.get()) {
            throw ledger::LedgerError(*failure);
        }
    }
}

} // namespace countersign::queue

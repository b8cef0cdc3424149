#include "queue/Recovery.h"

#include "ledger/Reader.h"

#include <spdlog/spdlog.h>

#include <future>

namespace countersign::queue {

namespace {

model::Outcome outcomeAfterRestart(model::RequestState state)
{
    using enum model::RequestState;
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
    for (const auto& summary : ledger::Reader(ledger.path()).unclosed()) {
        auto outcome = outcomeAfterRestart(summary.state);
        spdlog::warn("request {}: {}", summary.id, outcome.detail);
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

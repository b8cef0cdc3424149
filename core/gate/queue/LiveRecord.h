#pragma once

#include "model/RequestRecord.h"
#include "signing/RequestDocument.h"

namespace countersign::queue {

/// The record of a request that has not ended. It shares the request's bytes, and so is cheap to copy.
struct LiveRecord {
    model::RequestSummary summary;
    std::optional<signing::RequestDocument> document;
    std::vector<model::AcceptedReceipt> receipts;
    std::optional<model::Outcome> outcome;

    /// This copies the bytes.
    [[nodiscard]] model::RequestRecord whole() const
    {
        return {summary, document ? std::optional(document->bytes()) : std::nullopt, receipts, outcome};
    }
};

} // namespace countersign::queue

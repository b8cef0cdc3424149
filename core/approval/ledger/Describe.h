#pragma once

#include "ledger/Event.h"
#include "model/History.h"

namespace countersign::ledger {

/// The request of whose life the event is a part, or null. A refused decision is no part of it.
const model::RequestId* requestOf(const Event& event);

/// An entry that is no part of a request, as the history shows it. The index holds these words, so a change here
/// needs a migration that rebuilds it.
model::EntryDetail describe(Entry entry);

model::HistoryLine lineOf(const Entry& opening, model::RequestSummary summary);

} // namespace countersign::ledger

#pragma once

#include "ledger/Event.h"

namespace countersign::ledger {

/// Brings a request's record up to date with its next event. A record is nothing but its events, so applied.
void advance(model::RequestRecord& record, Event event);

} // namespace countersign::ledger

#pragma once

#include "server/Errand.h"

namespace countersign::server {

/// Sends a text as its agent would. If it is held, its request is unattended: one errand makes it and leaves, and on
/// approval another sends the text again and uses the receipt, so that no connection is kept while the operator reads.
/// Dropping the result cancels the first errand.
[[nodiscard]] std::shared_ptr<void> submitUnattended(Services& services, Errand::Message message,
                                                     std::function<void(Errand::Result)> done);

} // namespace countersign::server

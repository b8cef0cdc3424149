#pragma once

#include "catalog/Snapshot.h"

namespace countersign::catalog {

// Both take a backend that is inside a transaction block, under any role and settings, and leave it as it was.
// They see that session's uncommitted objects, and lock nothing but the catalogs. They throw what the backend throws.

/// Includes the session's own temporary objects, and no other's. What is built in is shared with `previous`.
std::shared_ptr<const Snapshot> load(postgres::Backend& backend, std::shared_ptr<const Snapshot> previous = {});

/// Changes whenever the schema, a grant or a role does. Temporary objects play no part.
std::string fingerprint(postgres::Backend& backend);

} // namespace countersign::catalog

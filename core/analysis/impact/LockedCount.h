#pragma once

#include "impact/Figure.h"
#include "impact/Relations.h"

namespace countersign::impact {

/// How much a count is worth waiting for.
enum class Patience { Brief, Long };

/// Locks a relation as DROP and TRUNCATE will, until the transaction ends, and counts all of its own rows. Where that
/// fails, the figure is the server's estimate with the reason, no lock is kept, and the transaction is still usable.
Figure countUnderLock(postgres::Backend& backend, const Relation& relation, Patience patience);

} // namespace countersign::impact

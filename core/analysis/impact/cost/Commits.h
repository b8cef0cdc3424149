#pragma once

#include <string>
#include <string_view>

namespace countersign::twin {
class Clone;
}

namespace countersign::impact {

/// A DO or CREATE PROCEDURE whose dollar-quoted PL/pgSQL does nothing where it had COMMIT or ROLLBACK.
std::string withoutCommits(std::string_view statement);

/// Redefines the clone's procedures in that way, as far as its role may, within its transaction.
void disarmProcedures(twin::Clone& clone);

} // namespace countersign::impact

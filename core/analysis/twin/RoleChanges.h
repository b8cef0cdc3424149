#pragma once

#include "sql/Node.h"
#include "twin/Cluster.h"

namespace countersign::twin {

struct RoleScene {
    Cluster& cluster;
    /// The rehearsal's own connection.
    postgres::Backend& rehearsal;
    int majorVersion = 0;
    WithheldPowers& withheld;
};

/// Applies CREATE, ALTER or DROP ROLE, or the GRANT or REVOKE of a role, as the twin's superuser. The SQL that runs is
/// written from the tree, and holds only names and harmless attributes; powers are noted in `withheld`.
/// No value for any other statement. Throws ConnectionError.
std::optional<Outcome> applyRoleChange(sql::Node statement, const RoleScene& scene);

} // namespace countersign::twin

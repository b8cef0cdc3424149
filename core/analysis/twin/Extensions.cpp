#include "twin/Extensions.h"

#include "embedded/twin.h"

namespace countersign::twin {

ExtensionStanding standingOf(const std::string& extension, Cluster& cluster)
{
    const std::string allowed = "autoinc bloom earthdistance insert_username intagg ip4r moddatetime pg_buffercache "
                                "pg_stat_statements postgis postgis_topology vector";
    const auto row = cluster.query(embedded::twin::extensionTrust, {extension, allowed}).rows.at(0);
    if (!row[0]) {
        return ExtensionStanding::NotInstalled;
    }
    if (row[0] == "t") {
        return ExtensionStanding::Trusted;
    }
    return row[1] == "t" ? ExtensionStanding::Allowed : ExtensionStanding::Forbidden;
}

std::optional<std::string> obstacleTo(ExtensionStanding standing)
{
    if (standing == ExtensionStanding::NotInstalled) {
        return "it is not installed on the gate's machine; install it for the PostgreSQL that the twin runs";
    }
    if (standing == ExtensionStanding::Forbidden) {
        return "it is not among the extensions that are known to stay inside the twin";
    }
    return std::nullopt;
}

} // namespace countersign::twin

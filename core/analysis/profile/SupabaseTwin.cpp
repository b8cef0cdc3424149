#include "profile/TwinAllowances.h"

namespace countersign::profile {

TwinAllowances supabaseTwinAllowances()
{
    return {
        .standIns = {"pg_cron", "pg_graphql", "pg_net", "supabase_vault"},
        // Not pg_cron's: a scheduled command can do anything to the database.
        .handOvers = {"net.http_delete", "net.http_get", "net.http_post", "vault.create_secret", "vault.update_secret"},
        .eventTriggerSchemas = {"extensions", "graphql", "pg_catalog"},
        .policyGrantsSetting = "supautils.policy_grants",
        .triggerGrantsSetting = "supautils.drop_trigger_grants",
        .extensionsSetting = "supautils.privileged_extensions",
    };
}

} // namespace countersign::profile

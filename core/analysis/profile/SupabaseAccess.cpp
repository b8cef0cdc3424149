#include "profile/Baseline.h"
#include "profile/ObjectStore.h"

namespace countersign::profile {

ObjectStore supabaseObjectStore()
{
    return {.schema = "storage",
            .buckets = "buckets",
            .bucketNameColumns = {"id", "name"},
            .publicColumn = "public",
            .objects = "objects",
            .bucketColumn = "bucket_id",
            .pathColumn = "name",
            .ownerColumns = {"owner", "owner_id"},
            .pathWords = {"name", "path_tokens", "foldername", "filename"},
            .endingFunction = "extension",
            .guardFunction = "protect_delete",
            .serviceSettings = {{"storage.allow_delete_query", "true"}}};
}

Baseline supabaseBaseline()
{
    return {.schemas = {"auth", "cron", "extensions", "graphql", "graphql_public", "net", "pgbouncer", "pgsodium",
                        "realtime", "storage", "supabase_functions", "supabase_migrations", "vault"},
            .configurable = {"realtime.messages", "storage.buckets", "storage.objects"},
            .plumbing = {"cron.job", "cron.job_run_details", "graphql.get_schema_version", "net._http_response",
                         "net.http_get", "net.http_post", "net.http_request_queue", "realtime.schema_migrations",
                         "realtime.subscription", "storage.add_prefixes", "storage.delete_leaf_prefixes",
                         "storage.delete_prefix", "storage.lock_top_prefixes", "supabase_functions.hooks",
                         "supabase_functions.http_request", "supabase_functions.migrations"}};
}

} // namespace countersign::profile

#include "profile/Secrecy.h"

namespace countersign::profile {

Secrecy postgresSecrecy()
{
    const std::string sends = "sends data out of the database";
    const std::string schedules = "schedules work that runs later, outside the gate";
    const std::string logins = "logins to other servers";
    const std::string samples = "samples of any column, sensitive ones included";
    return {
        .relations =
            {{"pg_catalog", "pg_authid", {"rolpassword"}, "password hashes"},
             {"pg_catalog", "pg_shadow", {"passwd"}, "password hashes"},
             {"pg_catalog", "pg_user_mapping", {"umoptions"}, logins},
             {"pg_catalog", "pg_user_mappings", {"umoptions"}, logins},
             {"pg_catalog", "pg_subscription", {"subconninfo"}, logins},
             {"pg_catalog", "pg_hba_file_rules", {"options"}, logins},
             {"information_schema", "user_mapping_options", {"option_value"}, logins},
             {"information_schema", "_pg_user_mappings", {"umoptions"}, logins},
             {"pg_catalog",
              "pg_statistic",
              {"stavalues1", "stavalues2", "stavalues3", "stavalues4", "stavalues5"},
              samples},
             {"pg_catalog",
              "pg_stats",
              {"most_common_vals", "histogram_bounds", "most_common_elems", "range_bounds_histogram"},
              samples},
             {"pg_catalog", "pg_statistic_ext_data", {"stxdmcv", "stxdexpr"}, samples},
             {"pg_catalog", "pg_stats_ext", {"most_common_vals"}, samples},
             {"pg_catalog",
              "pg_stats_ext_exprs",
              {"most_common_vals", "histogram_bounds", "most_common_elems"},
              samples},
             {"cron", "job", {"command"}, "scheduled commands, with any keys in them"},
             {"cron", "job_run_details", {"command", "return_message"}, "scheduled commands, with any keys in them"},
             {"net", "http_request_queue", {"url", "headers", "body"}, "HTTP requests and their keys"},
             {"net", "_http_response", {"headers", "content"}, "the answers to HTTP requests"}},
        .outlets = {{.extension = "dblink", .namePrefix = "dblink", .does = sends},
                    {.extension = "http", .namePrefix = "http", .does = sends},
                    {.schema = "net", .namePrefix = "http_get", .does = sends},
                    {.schema = "net", .namePrefix = "http_post", .does = sends},
                    {.schema = "net", .namePrefix = "http_delete", .does = sends},
                    {.schema = "cron", .namePrefix = "schedule", .does = schedules},
                    {.schema = "cron", .namePrefix = "alter_job", .does = schedules}},
    };
}

} // namespace countersign::profile

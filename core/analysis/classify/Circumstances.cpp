#include "classify/Circumstances.h"

#include "sql/Scanner.h"

#include <algorithm>
#include <string>

namespace countersign::classify {

namespace {

bool startsWithAny(std::string_view name, std::initializer_list<std::string_view> prefixes)
{
    return std::ranges::any_of(prefixes, [name](std::string_view prefix) { return name.starts_with(prefix); });
}

} // namespace

bool isClockFunction(std::string_view name)
{
    return name == "now" || name == "transaction_timestamp" || name == "age";
}

bool isSessionFunction(std::string_view name)
{
    return startsWithAny(name, {"current_setting",
                                "current_query",
                                "current_schemas",
                                "statement_timestamp",
                                "mxid_age",
                                "txid_",
                                "inet_client_",
                                "pg_backend_",
                                "pg_current_",
                                "pg_stat_",
                                "pg_show_all_",
                                "pg_settings_",
                                "pg_cursor",
                                "pg_prepared_",
                                "pg_lock_status",
                                "pg_my_temp_schema",
                                "pg_is_other_temp_schema",
                                "pg_listening_channels",
                                "pg_trigger_depth",
                                "pg_jit_",
                                "pg_client_encoding",
                                "pg_conf_load_time",
                                "pg_get_backend_"});
}

bool isSessionView(std::string_view name)
{
    return startsWithAny(name, {"pg_settings", "pg_file_settings", "pg_stat_", "pg_statio_", "pg_locks", "pg_cursors",
                                "pg_prepared_", "pg_backend_"});
}

bool isClockKeyword(std::string_view operation)
{
    return operation.find("TIME") != std::string_view::npos || operation.ends_with("DATE");
}

bool namesMoment(std::string_view text)
{
    constexpr std::size_t longestMoment = 128;
    constexpr std::string_view letters = "abcdefghijklmnopqrstuvwxyz";
    const std::string lower = text.size() <= longestMoment ? sql::lowerCase(text) : std::string();
    const auto start = lower.find_first_of(letters);
    if (start == std::string::npos) {
        return false;
    }
    const std::string word = lower.substr(start, lower.find_first_not_of(letters, start) - start);
    return word == "now" || word == "today" || word == "tomorrow" || word == "yesterday";
}

} // namespace countersign::classify

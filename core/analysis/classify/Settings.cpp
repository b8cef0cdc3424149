#include "classify/Settings.h"

#include "classify/Classifier.h"
#include "sql/Options.h"
#include "sql/Scanner.h"
#include "sql/Words.h"

namespace countersign::classify {

namespace {

/// They shape results, plans and limits of the session alone. None switches off a check, a trigger or a log.
constexpr sql::Words harmlessSettings(
    "application_name search_path role session_authorization statement_timeout lock_timeout transaction_timeout "
    "idle_in_transaction_session_timeout idle_session_timeout datestyle intervalstyle timezone "
    "timezone_abbreviations extra_float_digits bytea_output client_min_messages xmloption xmlbinary lc_monetary "
    "lc_numeric lc_time default_text_search_config quote_all_identifiers escape_string_warning backslash_quote "
    "row_security check_function_bodies default_tablespace default_table_access_method default_toast_compression "
    "default_with_oids temp_tablespaces restrict_nonsystem_relation_kind synchronize_seqscans synchronous_commit "
    "default_transaction_isolation default_transaction_deferrable seed work_mem maintenance_work_mem temp_buffers "
    "hash_mem_multiplier logical_decoding_work_mem enable_* jit jit_above_cost jit_inline_above_cost "
    "jit_optimize_above_cost jit_expressions jit_tuple_deforming geqo* cpu_* parallel_* min_parallel_* "
    "max_parallel_* seq_page_cost random_page_cost effective_* maintenance_io_concurrency plan_cache_mode "
    "constraint_exclusion cursor_tuple_fraction from_collapse_limit join_collapse_limit default_statistics_target "
    "recursive_worktable_factor gin_fuzzy_search_limit gin_pending_list_limit stats_fetch_consistency tcp_* "
    "client_connection_check_interval force_parallel_mode debug_parallel_query icu_validation_level "
    "password_encryption ssl_renegotiation_limit");

/// A name with a dot is a variable of the application's, unless it belongs to one of these extensions.
constexpr sql::Words guardedPrefixes(
    "pgaudit.* auto_explain.* pg_stat_statements.* anon.* pgsodium.* vault.* supautils.* safeupdate.* cron.* "
    "pg_net.* pglogical.* citus.* timescaledb.* rds.* sepgsql.* set_user.* plperl.* pltcl.* plv8.* pljava.* "
    "postgis.* pgtle.* passwordcheck.* credcheck.*");

/// Other values change how the server reads a text.
std::optional<bool> requiredValueOf(std::string_view name)
{
    if (name == "standard_conforming_strings" || name == "array_nulls") {
        return true;
    }
    return name == "transform_null_equals" ? std::optional(false) : std::nullopt;
}

} // namespace

bool isAsciiSafeEncoding(std::string_view name)
{
    constexpr sql::Words safe(
        "utf8 unicode sqlascii latin* iso8859* euc* koi8* win866 win874 win125* windows866 windows874 "
        "windows125* win alt tcvn tcvn5712 vscii abc muleinternal");
    std::string cleaned = sql::lowerCase(name);
    std::erase_if(cleaned, [](char c) { return (c < 'a' || c > 'z') && (c < '0' || c > '9'); });
    return safe.contains(cleaned);
}

bool isHarmlessValue(std::string_view name, const std::optional<std::string>& value)
{
    if (name == "client_encoding") {
        return value && isAsciiSafeEncoding(*value);
    }
    if (const auto required = requiredValueOf(name)) {
        return value && sql::parseBoolean(*value) == required;
    }
    return name.find('.') == std::string_view::npos ? harmlessSettings.contains(name) : !guardedPrefixes.contains(name);
}

bool isHarmlessSetting(std::string_view name, std::string_view value)
{
    // In start-up options the server ends a name at `=` and reads `-` as `_`, and would take it for another setting.
    return name.find_first_of("=-") == std::string_view::npos &&
           isHarmlessValue(sql::lowerCase(name), std::string(value));
}

bool movesSearchPath(std::string_view name)
{
    return name == "search_path" || name == "role" || name == "session_authorization";
}

std::optional<std::vector<std::string>> parseSearchPath(std::string_view value)
{
    std::vector<std::string> schemas;
    bool expectsName = true;
    for (const sql::Token& token : sql::scan(value)) {
        if (expectsName ? !token.isName() || token.value() == "$user" : !token.is(",")) {
            return std::nullopt;
        }
        if (expectsName) {
            schemas.push_back(token.value());
        }
        expectsName = !expectsName;
    }
    return schemas;
}

} // namespace countersign::classify

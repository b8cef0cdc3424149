#include "classify/CompiledFunctions.h"

#include "sql/Words.h"

namespace countersign::classify {

namespace {

using catalog::Volatility;
using model::StatementClass;

constexpr sql::Words harmlessVolatileBuiltIns(
    "random random_normal setseed gen_random_uuid uuidv4 uuidv7 clock_timestamp timeofday array_shuffle "
    "array_sample system bernoulli currval lastval current_query pg_sleep* pg_advisory_* pg_try_advisory_* "
    "pg_relation_size pg_total_relation_size pg_table_size pg_indexes_size pg_database_size pg_tablespace_size "
    "pg_export_snapshot pg_is_in_recovery pg_is_wal_replay_paused pg_current_wal_* pg_last_* pg_lock_status "
    "pg_blocking_pids pg_safe_snapshot_blocking_pids pg_isolation_test_session_is_blocked pg_stat_get_* "
    "pg_stat_clear_snapshot pg_stat_have_stats pg_get_* pg_show_* pg_control_* pg_prepared_xact "
    "pg_notification_queue_usage pg_sequence_last_value pg_partition_tree pg_partition_ancestors txid_status "
    "pg_xact_status pg_xact_commit_timestamp* pg_jit_available pg_collation_actual_version "
    "pg_database_collation_actual_version pg_hba_file_rules pg_ident_file_mappings pg_available_wal_summaries "
    "lo_get lo_open loread lo_close lo_lseek* lo_tell* tsvector_update_trigger* suppress_redundant_updates_trigger");

/// Declared stable, though they run a query, or the checks of a type, that only an argument's value names.
constexpr sql::Words indirectBuiltIns("table_to_xml* schema_to_xml* database_to_xml* query_to_xml* cursor_to_xml* "
                                      "domain_in array_in record_in range_in multirange_in pg_input_*");

constexpr sql::Words indirectExtensionFunctions("crosstab* connectby* xpath_table dblink* http* query_* ts_stat*");

constexpr Conduct harmless;
constexpr Conduct indirect{StatementClass::Opaque, "runs code that only its arguments name"};
constexpr Conduct unknown{StatementClass::Opaque, "is not known to be harmless"};

Conduct conductOfBuiltIn(const catalog::Function& function)
{
    const std::string& name = function.name;
    if (function.volatility == Volatility::Immutable) {
        return harmless;
    }
    if (indirectBuiltIns.contains(name)) {
        return indirect;
    }
    if (function.volatility == Volatility::Stable || harmlessVolatileBuiltIns.contains(name)) {
        return harmless;
    }
    static constexpr std::array<std::pair<sql::Words, Conduct>, 7> known{{
        {sql::Words("nextval"), {StatementClass::Write, "advances a sequence", true}},
        {sql::Words("pg_notify"), {StatementClass::Write, "notifies other connections"}},
        {sql::Words("lo_creat lo_create lo_from_bytea"), {StatementClass::Write, "adds a large object"}},
        {sql::Words("setval"), {StatementClass::Opaque, "overwrites the position of a sequence"}},
        {sql::Words("lo_unlink lo_put lowrite lo_truncate*"),
         {StatementClass::Opaque, "removes or overwrites a large object"}},
        {sql::Words("pg_terminate_backend pg_cancel_backend"),
         {StatementClass::Opaque, "interrupts other connections"}},
        {sql::Words("set_config"), {StatementClass::Opaque, "changes a setting that is not evident"}},
    }};
    for (const auto& [names, conduct] : known) {
        if (names.contains(name)) {
            return conduct;
        }
    }
    return unknown;
}

/// A second name for a function of the server's does what that function does, whatever it is declared to be.
Conduct conductOfAlias(const catalog::Function& function, const catalog::Snapshot& snapshot)
{
    const auto originals = snapshot.builtInFunctionsOf(function.source);
    Conduct strictest = originals.empty() ? unknown : harmless;
    for (const catalog::Function* original : originals) {
        const Conduct conduct = conductOfBuiltIn(*original);
        strictest = conduct.statementClass > strictest.statementClass ? conduct : strictest;
    }
    return strictest;
}

Conduct conductOfExtension(const catalog::Function& function)
{
    if (indirectExtensionFunctions.contains(function.name) || indirectExtensionFunctions.contains(function.source)) {
        return indirect;
    }
    return function.volatility != Volatility::Volatile || isHarmlessExtensionFunction(function.name) ? harmless
                                                                                                     : unknown;
}

} // namespace

bool isHarmlessExtensionFunction(std::string_view name)
{
    constexpr sql::Words names(
        "uuid_generate_v* gen_random_uuid gen_random_bytes gen_salt pgp_sym_encrypt* pgp_pub_encrypt* "
        "normal_rand set_limit moddatetime insert_username system_rows system_time pg_stat_statements "
        "pg_stat_statements_info pg_buffercache_pages pg_buffercache_summary pgstattuple* "
        "pgstatindex pgstatginindex pgstathashindex pg_relpages pg_freespace");
    return names.contains(name);
}

bool populatesRecord(std::string_view name)
{
    return name.find("populate_record") != std::string_view::npos;
}

std::optional<Conduct> conductOf(const catalog::Function& function, const catalog::Snapshot& snapshot)
{
    const std::string& language = function.language;
    if (catalog::isBuiltIn(function.oid) && (language == "internal" || language == "sql" || language == "c")) {
        return conductOfBuiltIn(function);
    }
    if (function.kind == catalog::FunctionKind::Aggregate || language == "sql" || language == "plpgsql") {
        return std::nullopt;
    }
    if (language == "internal") {
        // The server gives each range type constructors of its own.
        return sql::Words("range_constructor* multirange_constructor*").contains(function.source)
                   ? harmless
                   : conductOfAlias(function, snapshot);
    }
    if (language == "c" && !function.extension.empty()) {
        return conductOfExtension(function);
    }
    return Conduct{StatementClass::Opaque, "is written in a language that the gate cannot read"};
}

bool hasSideEffects(const catalog::Function& function)
{
    constexpr sql::Words names(
        "pg_sleep* pg_advisory_* pg_try_advisory_* setseed pg_export_snapshot pg_stat_clear_snapshot "
        "txid_current pg_current_xact_id lo_open loread lo_close lo_lseek*");
    return names.contains(function.name) || names.contains(function.source);
}

bool isPlainlyHarmless(const catalog::Function& function, const catalog::Snapshot& snapshot)
{
    const auto conduct = conductOf(function, snapshot);
    return conduct && conduct->statementClass == StatementClass::Read && !hasSideEffects(function);
}

} // namespace countersign::classify

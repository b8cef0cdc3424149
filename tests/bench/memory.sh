# shellcheck shell=bash disable=SC2154
# The gate's resident size: idle, for each connection, and at its peak while results pass.

has_lines() {
    (($(wc --lines <"$1") == $2))
}

# hold_connections COUNT: opens that many more, each of which runs a query and then stays idle.
hold_connections() {
    : >"$work/connected"
    printf '%s\n' 'select * from source limit 1;' "\\shell echo >>$work/connected" '\sleep 600 s' >"$work/idle.pgbench"
    spawn idlers "$programs/pgbench" --no-vacuum --client="$1" --file="$work/idle.pgbench" "${urls[gate]}"
    await idlers has_lines "$work/connected" "$1"
}

# The gate gives freed memory back every two seconds.
settled_bytes() {
    sleep 3
    resident_bytes gate VmRSS
}

report_connections() {
    local count=100 idle own one each
    idle=$(settled_bytes)
    own=$(resident_bytes gate RssAnon)
    hold_connections 1
    one=$(settled_bytes)
    hold_connections $count
    each=$((($(settled_bytes) - one) / count))

    heading "Resident size" Measured Goal Met
    row Idle "$(calculate '%.1f MB' "$idle / 1e6")" "30 MB" "$(met "$idle < 30e6")"
    row "Of that, heap and stacks" "$(calculate '%.1f MB' "$own / 1e6")" "" ""
    row "With one connection" "$(calculate '%.1f MB' "$one / 1e6")" "" ""
    row "For each of $count more" "$(calculate '%.1f kB' "$each / 1e3")" "50 kB" "$(met "$each < 50e3")"
}

read_at_once() {
    run_sql "${urls[gate]}" --output=/dev/null --command="$1"
}

is_waiting_for() {
    [[ -n $(run_sql "${urls[postgres]}" --command="select 1 from pg_stat_activity where wait_event = '$1'") ]]
}

# The statement must begin by sleeping, so that its client can be stopped before the first row.
read_after_a_stop() {
    spawn reader "$programs/psql" --no-psqlrc --no-align --output=/dev/null --command="$1" "${urls[gate]}"
    await reader is_waiting_for PgSleep
    kill -STOP "${pids[reader]}"
    sleep $((2 + seconds))
    kill -CONT "${pids[reader]}"
    finish reader
}

# report_peak NAME COMMAND...
report_peak() {
    local peak
    "${@:2}"
    await_rest
    peak=$(resident_bytes gate VmHWM)
    first_peak=${first_peak:-$peak}
    row "$1" "$(calculate %.1f "$peak / 1e6")" "$(calculate %.1f "($peak - $first_peak) / 1e6")" \
        "$(calculate %.1f "$(resident_bytes gate VmRSS) / 1e6")"
}

# A peak never falls, so the results come in the order of what they may cost.
report_results() {
    local first_peak="" delayed="select source.* from source where (select pg_sleep(2) is not null)"
    heading Result "Peak so far, MB" "Above the first (goal: flat)" "Afterwards, MB"
    report_peak "One small row" read_at_once "select * from source limit 1"
    report_peak "$megabytes MB in rows of 100 bytes" read_at_once "select * from source"
    report_peak "The same, to a client that stops reading" read_after_a_stop "$delayed"
    report_peak "The same, by COPY" read_after_a_stop "copy ($delayed) to stdout"
    report_peak "One row of $megabytes MB" read_at_once "select repeat(repeat('x', 1000000), $megabytes)"
}

part_memory() {
    local report
    provide_bulk
    # A gate for each, since memory that one has freed would hide the other's needs.
    for report in report_connections report_results; do
        configure_gate "bulk_$megabytes"
        start_gate
        "$report"
        echo
        stop_all_but 1
    done
}

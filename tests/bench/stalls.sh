# shellcheck shell=bash disable=SC2154
# Whether heavy work on one connection delays small reads on another.

is_probing() {
    grep --quiet '^progress' "$work/probe-$1.log"
}

# At a fixed rate, and timed from when each was due, so that a stall counts for every read that it holds up.
start_probe() {
    rm -f "$work/latencies-$1".*
    spawn "probe-$1" "$programs/pgbench" --no-vacuum --file=tests/bench/sql/probe.pgbench --rate=500 --time=3600 \
        --progress=1 --log --log-prefix="$work/latencies-$1" "${urls[$1]}"
}

# pgbench takes the alarm for the end of its time, and completes its log.
stop_probe() {
    kill -ALRM "${pids[probe-$1]}"
    finish "probe-$1"
}

# latencies ROUTE SINCE: the median, the 99th percentile and the worst, in milliseconds, of the reads due since then.
latencies() {
    awk -v since="$2" '$5 + ($6 - $3) / 1e6 >= since { print $3 / 1000 }' "$work/latencies-$1".* |
        sort --general-numeric-sort | awk '
            { value[NR] = $1 }
            END { printf "%.2f / %.1f / %.1f", value[int((NR + 1) / 2)], value[NR - int(NR / 100)], value[NR] }'
}

# report_stall NAME COMMAND...: repeats the command for `seconds`, and at least once.
report_stall() {
    local since times=0
    await_rest
    start_probe direct
    start_probe gate
    await probe-direct is_probing direct
    await probe-gate is_probing gate
    since=$EPOCHREALTIME
    while [[ $(met "$EPOCHREALTIME < $since + $seconds") == yes ]]; do
        "${@:2}"
        times=$((times + 1))
    done
    stop_probe gate
    stop_probe direct
    row "$1" "$times" "$(latencies gate "$since")" "$(latencies direct "$since")"
}

send_file() {
    run_sql "${urls[gate]}" --output=/dev/null --file="$1"
}

# Prints 10 MB of rows, for VALUES.
many_values() {
    awk 'BEGIN { for (n = 1; n <= 100000; n++) printf "%s(%d, \047%088d\047)\n", (n > 1 ? "," : ""), n, n }'
}

part_stalls() {
    provide_database stalls run_sql --set=rows=0 --file=tests/corpus/fixture.sql --file=tests/bench/sql/bulk.sql
    start_ruled_gate stalls --mode write
    { echo "select count(*) from (values" && many_values && echo ") as many"; } >"$work/select.sql"
    { echo "insert into sink values" && many_values; } >"$work/insert.sql"
    { echo "select countersign.check(\$\$delete from sink where (id, filler) in (values" && many_values &&
        echo ")\$\$)"; } >"$work/check.sql"

    echo "Milliseconds for a small read: median / 99th percentile / worst."
    echo
    heading "On another connection through the gate" Times "Through the gate" "Directly, meanwhile"
    report_stall Nothing sleep "$seconds"
    report_stall "A result of $megabytes MB" read_at_once \
        "select generate_series(1, $megabytes * 1000), repeat('x', 1000)"
    report_stall "A SELECT of 10 MB" send_file "$work/select.sql"
    report_stall "An INSERT of 10 MB, which passes" send_file "$work/insert.sql"
    empty_sink
    report_stall "A review of rows" review "delete from teams where id = 8"
    report_stall "A review of a policy, with its verdict" review "alter policy documents_read on documents using (true)"
    report_stall "A review of a DELETE of 10 MB" send_file "$work/check.sql"
}

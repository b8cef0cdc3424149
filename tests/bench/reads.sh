# shellcheck shell=bash disable=SC2154
# Sourced by tests/bench/run: what the gate adds to a read, beside what PgBouncer adds.

routes=(direct pgbouncer gate)

start_pgbouncer() {
    local port
    pgbouncer=$(PATH=$PATH:/usr/sbin command -v pgbouncer) ||
        { install_packages pgbouncer >&2 && pgbouncer=/usr/sbin/pgbouncer; }
    port=$(free_port)
    urls[pgbouncer]=postgresql://bench:$password@127.0.0.1:$port/postgres
    echo "\"bench\" \"$password\"" >"$work/server/users"
    cat >"$work/server/pgbouncer.ini" <<END
[databases]
postgres = host=127.0.0.1 port=$database_port
[pgbouncer]
listen_addr = 127.0.0.1
listen_port = $port
unix_socket_dir =
auth_type = scram-sha-256
auth_file = $work/server/users
pool_mode = session
default_pool_size = 100
END
    start pgbouncer "${unprivileged[@]}" "$pgbouncer" "$work/server/pgbouncer.ini"
}

# measure ROUTE PROTOCOL CLIENTS SECONDS: prints transactions a second.
measure() {
    local report
    report=$(timeout $(($4 + 60)) "$programs/pgbench" --select-only --no-vacuum --protocol="$2" --client="$3" \
        --jobs=$(($3 > 1 ? 2 : 1)) --time="$4" "${urls[$1]}" 2>&1) || fail "pgbench failed on '$1': $report"
    sed -n 's/^tps = \([0-9.]*\).*/\1/p' <<<"$report"
}

# Prints a line for each round: direct, PgBouncer, gate. The order rotates, so that drift favours no route.
measure_rounds() {
    local round turn route
    local -A rates
    for ((round = 0; round < rounds; round++)); do
        for turn in "${!routes[@]}"; do
            route=${routes[(round + turn) % ${#routes[@]}]}
            rates[$route]=$(measure "$route" "$1" "$2" "$seconds")
        done
        echo "${rates[direct]} ${rates[pgbouncer]} ${rates[gate]}"
    done
}

measure_reads() {
    local route protocol clients
    "$programs/pgbench" --initialize --scale=10 --quiet "${urls[direct]}" 2>"$work/pgbench.log" ||
        fail "$(cat "$work/pgbench.log")"
    start_pgbouncer
    start_gate gate "${urls[direct]}"
    for route in "${routes[@]}"; do
        measure "$route" simple 4 1 >/dev/null
    done

    echo "$("$pgbouncer" --version | sed -n 1p). Median (least–greatest) of $rounds rounds of $seconds s"
    echo
    echo "| Protocol | Clients | Direct, per second | PgBouncer ÷ direct | Gate ÷ direct | Gate ÷ PgBouncer |"
    echo "|---|---|---|---|---|---|"
    for protocol in $protocols; do
        for clients in $client_counts; do
            measure_rounds "$protocol" "$clients" >"$work/rounds"
            # shellcheck disable=SC2016
            printf '| %s | %s | %s | %s | %s | %s |\n' "$protocol" "$clients" "$(spread %.0f '$1')" \
                "$(spread %.2f '$2 / $1')" "$(spread %.2f '$3 / $1')" "$(spread %.2f '$3 / $2')"
        done
    done
}

# shellcheck shell=bash disable=SC2154
# The same load by three routes, in alternating rounds.

routes=(direct pgbouncer gate)
declare -A login_microseconds login_milliseconds

# alternate COMMAND [ARGUMENT...]: calls it with each route as its first argument, and it prints a rate and a cost.
# A line of `rounds` is then the rates of direct, PgBouncer and the gate, and the costs of PgBouncer and the gate.
# The order rotates, so that drift favours no route.
alternate() {
    local round turn route figures
    local -A rates costs
    for ((round = 0; round < rounds; round++)); do
        for turn in "${!routes[@]}"; do
            route=${routes[(round + turn) % ${#routes[@]}]}
            figures=$("$1" "$route" "${@:2}")
            rates[$route]=${figures% *} costs[$route]=${figures#* }
        done
        echo "${rates[direct]} ${rates[pgbouncer]} ${rates[gate]} ${costs[pgbouncer]} ${costs[gate]}"
    done >"$work/rounds"
}

# comparison_heading RATE_UNIT COST_UNIT COLUMN...
comparison_heading() {
    heading "${@:3}" "Direct, $1" "PgBouncer ÷ direct" "Gate ÷ direct" "Gate ÷ PgBouncer" "PgBouncer, $2" "Gate, $2"
}

# comparison_row CELL...
# shellcheck disable=SC2016
comparison_row() {
    row "$@" "$(spread %.0f '$1')" "$(spread %.2f '$2 / $1')" "$(spread %.2f '$3 / $1')" "$(spread %.2f '$3 / $2')" \
        "$(median %.1f '$4')" "$(median %.1f '$5')"
}

# proxy_microseconds ROUTE
proxy_microseconds() {
    if [[ $1 == direct ]]; then
        echo 0
    else
        processor_microseconds "$1"
    fi
}

# run_pgbench ROUTE CLIENTS OPTION...
run_pgbench() {
    timeout $((seconds + 120)) "$programs/pgbench" --no-vacuum --client="$2" --jobs=$(($2 > 1 ? 2 : 1)) "${@:3}" \
        "${urls[$1]}" >"$work/pgbench.log" 2>&1 || fail "pgbench failed on '$1': $(cat "$work/pgbench.log")"
}

# reported LABEL: the number that follows it in pgbench's last report.
reported() {
    sed -n "s/^$1 \([0-9.]*\).*/\1/p" "$work/pgbench.log"
}

# warm_up CLIENTS OPTION...: also notes what logging in costs, which pgbench's duration and a proxy's time include.
warm_up() {
    local route before
    for route in "${routes[@]}"; do
        run_pgbench "$route" "$@" --transactions=20
        before=$(proxy_microseconds "$route")
        run_pgbench "$route" "$@" --transactions=1
        login_microseconds[$route:$1]=$(($(proxy_microseconds "$route") - before))
        login_milliseconds[$route:$1]=$(reported 'initial connection time =')
    done
}

# transact ROUTE CLIENTS OPTION...: prints transactions a second, and the proxy's microseconds for each.
transact() {
    local before used
    before=$(proxy_microseconds "$1")
    run_pgbench "$@" --time=$((seconds + (${login_milliseconds[$1:$2]%.*} + 700) / 1000))
    used=$(($(proxy_microseconds "$1") - before - ${login_microseconds[$1:$2]}))
    echo "$(reported 'tps =') $(calculate %f "$used / $(reported 'number of transactions actually processed:')")"
}

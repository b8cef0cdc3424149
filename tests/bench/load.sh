# shellcheck shell=bash disable=SC2154
# The same load by three routes, in alternating rounds.

routes=(direct pgbouncer gate)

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

# shellcheck shell=bash disable=SC2154,SC2016
# What the gate adds to a read, beside what PgBouncer adds.

summarize_cells() {
    local mean least cost
    read -r mean least cost < <(awk '{ rates += log($1); costs += log($2); if (NR == 1 || $1 < least) least = $1 }
        END { printf "%.2f %.2f %.2f\n", exp(rates / NR), least, exp(costs / NR) }' "$work/cells")
    echo "Gate ÷ PgBouncer: processor time $cost; rate $mean in the geometric mean" \
        "(goal 1.0, met: $(met "$mean >= 1"); aim 1.2, met: $(met "$mean >= 1.2"))," \
        "and $least in the least cell (goal 0.9, met: $(met "$least >= 0.9"))."
}

part_reads() {
    local protocol clients
    provide_accounts
    start_routes accounts
    # Brings the table into the server's buffers, which would otherwise fall to the first route.
    spawn warming "$programs/pgbench" --no-vacuum --client=4 --select-only --protocol=prepared --time=2 "${urls[direct]}"
    finish warming

    echo "$("$pgbouncer" --version | sed -n 1p). Median (least–greatest) of $rounds rounds of $seconds s."
    echo
    comparison_heading "per second" "µs each" Protocol Clients
    : >"$work/cells"
    for protocol in $protocols; do
        for clients in $client_counts; do
            interleave "$clients" --select-only --protocol="$protocol"
            comparison_row "$protocol" "$clients"
            echo "$(median %f '$3 / $2') $(median %f '$5 / $4')" >>"$work/cells"
        done
    done
    echo
    summarize_cells
}

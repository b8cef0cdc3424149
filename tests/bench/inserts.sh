# shellcheck shell=bash disable=SC2154,SC2016
# Writes that pass. Each waits for its ledger entry, so their rate grows with the clients only if entries share a commit.

part_inserts() {
    local clients fewest
    provide_bulk
    start_routes "bulk_$megabytes" --mode write

    echo "Median (least–greatest) of $rounds rounds of $seconds s."
    echo
    comparison_heading "per second" "µs each" Clients "Gate, per second" "÷ the first row"
    for clients in $client_counts; do
        interleave "$clients" --file=tests/bench/sql/insert.pgbench
        fewest=${fewest:-$(median %f '$3')}
        comparison_row "$clients" "$(spread %.0f '$3')" "$(median %.1f "\$3 / $fewest")"
        empty_sink
    done
}

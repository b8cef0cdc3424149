# shellcheck shell=bash disable=SC2154
# How long the history takes to open and to search, and in how much memory.

# Adds two columns to history-bench's table, which compare its last one with the goal.
with_goal() {
    awk -F'|' -v goal="$1" '
        NR == 1 { print $0 " Goal | Met |" }
        NR == 2 { print $0 "---|---|" }
        NR > 2 { print $0 " " goal " | " ($(NF - 1) + 0 <= goal ? "yes" : "no") " |" }'
}

# report_history ENTRIES
report_history() {
    local peak
    provide_ledger "$1"
    configure_gate postgres --socket "$work/gate/control.sock"
    sed --in-place -e 's/^state_dir.*/state_dir = "ledger"/' -e '/^\[targets\./a twin = false' "$work/gate/gate.toml"
    ln --symbolic "$kept/$1" "$work/gate/ledger"
    # A kept ledger may have left the system's cache.
    cat "$kept/$1/ledger.sqlite" >/dev/null
    start_gate

    echo "$1 entries in $(du --summarize --block-size=MB "$kept/$1" | cut -f1)." \
        "Median (least–greatest) of $rounds rounds."
    echo
    "$built/tests/history-bench" measure "$work/gate/control.sock" "$rounds" | with_goal 200
    peak=$(resident_bytes gate VmHWM)
    printf '\nThe gate held at most %s MB (goal 150, met: %s).\n\n' "$(calculate %.0f "$peak / 1e6")" \
        "$(met "$peak < 150e6")"
    stop_all_but 1
}

part_history() {
    local size
    for size in $sizes; do
        report_history "$(scaled "$entries" "$size")"
    done
}

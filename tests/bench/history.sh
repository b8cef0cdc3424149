# shellcheck shell=bash disable=SC2154
# Sourced by tests/bench/run: how long the history takes to open and to search, and in how much memory.

measure_history() {
    local state=${kept:-$work/ledgers}/$entries config=$work/history/gate.toml
    mkdir --parents "$state"
    if [[ ! -e $state/generated ]]; then
        echo "Generating $entries entries" >&2
        rm -f "$state"/ledger.sqlite*
        build/tests/history-bench generate "$state/ledger.sqlite" "$entries"
        touch "$state/generated"
    fi

    urls[history]=$(build/bin/countersign init --config "$config" --listen "127.0.0.1:$(free_port)" --no-start \
        <<<"${urls[direct]}" | grep --only-matching 'postgresql://.*')
    sed --in-place -e '/^state_dir/d' -e '/^control_socket/d' -e '/^twin/d' -e '/^\[targets\./a twin = false' \
        -e '1i state_dir = "ledger"\ncontrol_socket = "control.sock"' "$config"
    ln --symbolic "$state" "$work/history/ledger"
    start history build/bin/countersign-gate --config "$config"

    echo "$entries entries in $(du --summarize --block-size=MB "$state" | cut -f1)." \
        "Median (least–greatest) of $rounds rounds"
    echo
    build/tests/history-bench measure "$work/history/control.sock" "$rounds"
    echo
    awk '/^VmHWM/ { printf "The gate held at most %.0f MB.\n", $2 * 1024 / 1e6 }' "/proc/${servers[0]}/status"
}

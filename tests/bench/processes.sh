# shellcheck shell=bash disable=SC2154
# The processes that the benchmark starts, and what /proc says of them.

children=()
declare -A pids

# spawn NAME COMMAND...: runs it in the background, until stop_all_but ends it.
spawn() {
    "${@:2}" >"$work/$1.log" 2>&1 &
    pids[$1]=$!
    children+=("$!")
}

# stop_all_but COUNT: ends what was spawned, the newest first, until only the oldest COUNT are left.
stop_all_but() {
    while ((${#children[@]} > $1)); do
        if kill "${children[-1]}" 2>/dev/null; then
            kill -CONT "${children[-1]}" 2>/dev/null || true
            wait "${children[-1]}" || true
        fi
        unset 'children[-1]'
    done
}

# await NAME COMMAND...: waits until the command succeeds, for as long as the process NAME lives.
await() {
    local deadline=$((SECONDS + 600))
    until "${@:2}"; do
        if ! kill -0 "${pids[$1]}" 2>/dev/null || ((SECONDS > deadline)); then
            fail "gave up waiting for '$1': $(cat "$work/$1.log")"
        fi
        sleep 0.05
    done
}

# finish NAME: waits for the newest process, which must succeed.
finish() {
    unset 'children[-1]'
    wait "${pids[$1]}" || fail "'$1' failed: $(cat "$work/$1.log")"
}

# processor_microseconds NAME: the user and system time of all its threads, without its children.
processor_microseconds() {
    awk -v hertz="$(getconf CLK_TCK)" '{ sub(/.*\) /, ""); printf "%.0f\n", ($12 + $13) * 1e6 / hertz }' \
        "/proc/${pids[$1]}/stat"
}

# resident_bytes NAME VmRSS|VmHWM|RssAnon
resident_bytes() {
    awk -v field="$2:" '$1 == field { printf "%.0f\n", $2 * 1024 }' "/proc/${pids[$1]}/status"
}

# Prints the clock ticks that all spawned processes and their descendants have used, and how many of those are running
# or waiting for the disk.
activity() {
    { cat /proc/[0-9]*/stat 2>/dev/null || true; } | awk -v roots="${children[*]}" '
        { id = $1; sub(/.*\) /, ""); busy[id] = $1 ~ /[RD]/; parent[id] = $2; ticks[id] = $12 + $13 + $14 + $15 }
        END { for (i = split(roots, list); i > 0; i--) is_root[list[i]]
              for (id in ticks) {
                  for (ancestor = id; ancestor in parent && !(ancestor in is_root); ancestor = parent[ancestor]) {}
                  if (ancestor in is_root) { all_ticks += ticks[id]; all_busy += busy[id] }
              }
              printf "%.0f %d\n", all_ticks, all_busy }'
}

# Waits until the servers have finished their background work, such as building a twin or making its next clone.
await_rest() {
    local deadline=$((SECONDS + 600)) before after busy
    read -r after busy < <(activity)
    while ((SECONDS < deadline)); do
        before=$after
        sleep 0.3
        read -r after busy < <(activity)
        if ((after - before <= 1 && busy == 0)); then
            return
        fi
    done
    fail "the servers did not come to rest"
}

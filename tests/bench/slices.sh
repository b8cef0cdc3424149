# shellcheck shell=bash disable=SC2154
# One pgbench for each route, all connected throughout, which take turns of a quarter of a second. A shared machine's
# speed changes from second to second, and a new backend is slow until it has mapped the server's buffers.

# start_load ROUTE CLIENTS OPTION...: leaves it suspended, once it has run for two seconds.
start_load() {
    rm -f "$work/transactions-$1".*
    spawn "load-$1" "$programs/pgbench" --no-vacuum --client="$2" --jobs=$(($2 > 1 ? 2 : 1)) "${@:3}" --time=3600 \
        --progress=2 --log --log-prefix="$work/transactions-$1" "${urls[$1]}"
    await "load-$1" grep --quiet --no-messages '^progress' "$work/load-$1.log"
    kill -STOP "${pids[load-$1]}"
}

# take_turn ROUTE ROUND: notes when it began and ended, and the proxy's time.
take_turn() {
    local before since until
    before=$(proxy_microseconds "$1")
    since=$EPOCHREALTIME
    kill -CONT "${pids[load-$1]}"
    sleep 0.25
    kill -STOP "${pids[load-$1]}"
    until=$EPOCHREALTIME
    echo "$2 $since $until $(($(proxy_microseconds "$1") - before))" >>"$work/turns-$1"
}

# stop_load ROUTE: writes its rate and its cost in each round. pgbench takes the alarm for the end of its time.
stop_load() {
    kill -ALRM "${pids[load-$1]}"
    kill -CONT "${pids[load-$1]}"
    finish "load-$1"
    awk 'NR == FNR { round[NR] = $1; since[NR] = $2; until[NR] = $3; time[$1] += $3 - $2; used[$1] += $4; turns = NR; next }
        FNR == 1 { turn = 1 }
        { ended = $5 + $6 / 1e6
          while (turn < turns && ended > until[turn]) turn++
          count[round[turn]] += ended >= since[turn] && ended <= until[turn] }
        END { for (r = 0; r in time; r++) print count[r] / time[r], used[r] / count[r] }' \
        "$work/turns-$1" "$work/transactions-$1".* >"$work/figures-$1"
    rm "$work/turns-$1"
}

# interleave CLIENTS OPTION...: fills `rounds` as `alternate` does, with `seconds` for each route in each round.
interleave() {
    local route cycle turn
    for route in "${routes[@]}"; do
        start_load "$route" "$@"
    done
    for ((cycle = 0; cycle < rounds * seconds * 4; cycle++)); do
        for turn in "${!routes[@]}"; do
            take_turn "${routes[(cycle / (seconds * 4) + turn) % ${#routes[@]}]}" $((cycle / (seconds * 4)))
        done
    done
    for ((turn = ${#routes[@]} - 1; turn >= 0; turn--)); do
        stop_load "${routes[turn]}"
    done
    paste "$work"/figures-{direct,pgbouncer,gate} | awk '{ print $1, $3, $5, $4, $6 }' >"$work/rounds"
}

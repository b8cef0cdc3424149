# shellcheck shell=bash disable=SC2154
# A large COPY, each way.

# transfer ROUTE ARGUMENT OF psql...: prints megabytes a second, and the proxy's milliseconds for 100 of them.
transfer() {
    local before milliseconds
    before=$(proxy_microseconds "$1")
    milliseconds=$(timed_sql "${urls[$1]}" "${@:2}")
    echo "$(calculate %f "$megabytes * 1000 / $milliseconds")" \
        "$(calculate %f "($(proxy_microseconds "$1") - $before) / 10 / $megabytes")"
}

copy_out() {
    transfer "$1" --command="copy source to stdout" --output=/dev/null
}

copy_in() {
    transfer "$1" --command="copy sink from stdin" <"$work/rows"
    [[ $(run_sql "${urls[direct]}" --command="select count(*) from sink") == $((megabytes * 10000)) ]] ||
        fail "the copy by '$1' lost rows"
    empty_sink
}

# Not by TRUNCATE, which the gate would take for a change of the catalog.
empty_sink() {
    run_sql "${urls[direct]}" --command="delete from sink" --command="vacuum sink"
}

part_copy() {
    provide_bulk
    start_routes "bulk_$megabytes" --mode write
    run_sql "${urls[gate]}" --command="copy source to stdout" --output="$work/rows"
    empty_sink

    echo "$megabytes MB in rows of 100 bytes. Median (least–greatest) of $rounds rounds."
    echo
    comparison_heading MB/s "ms for 100 MB" Statement
    alternate copy_out
    comparison_row "COPY TO"
    alternate copy_in
    comparison_row "COPY FROM"
    rm "$work/rows"
}

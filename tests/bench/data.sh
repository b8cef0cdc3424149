# shellcheck shell=bash disable=SC2154
# The databases and ledgers that the parts use. Each is generated once in the folder that --keep names.

# scaled COUNT SIZE
scaled() {
    awk "BEGIN { printf \"%.0f\", $1 * $2 }"
}

# provide_database NAME COMMAND...: the command gets the URL to fill. The name comes last, so it marks a whole database.
provide_database() {
    if [[ -z $(run_sql "${urls[postgres]}" --command="select 1 from pg_database where datname = '$1'") ]]; then
        echo "Generating the database $1" >&2
        run_sql "${urls[postgres]}" --command="set client_min_messages = warning" \
            --command="drop database if exists loading" --command="create database loading owner migrator"
        "${@:2}" "$(url_of loading)" >"$work/loading.log" 2>&1 || fail "$(cat "$work/loading.log")"
        run_sql "${urls[postgres]}" --command="alter database loading rename to \"$1\""
    fi
}

provide_accounts() {
    provide_database accounts "$programs/pgbench" --initialize --init-steps=dtGvp --scale=10 --quiet
}

provide_bulk() {
    provide_database "bulk_$megabytes" run_sql --set=rows=$((megabytes * 10000)) --file=tests/bench/sql/bulk.sql
}

# provide_fixture SIZE
provide_fixture() {
    provide_database "fixture_$1" run_sql --set=size="$1" --file=tests/corpus/fixture.sql --file=tests/bench/sql/grown.sql
}

# provide_large SIZE
provide_large() {
    provide_database "large_$1" run_sql --set=tables="$(scaled 1000 "$1")" --set=rows="$(scaled 10000000 "$1")" \
        --file=tests/corpus/fixture.sql --file=tests/bench/sql/large.sql
}

# provide_ledger ENTRIES
provide_ledger() {
    if [[ ! -e $kept/$1/generated ]]; then
        echo "Generating a ledger of $1 entries" >&2
        mkdir --parents "$kept/$1"
        rm -f "$kept/$1"/ledger.sqlite*
        "$built/tests/history-bench" generate "$kept/$1/ledger.sqlite" "$1"
        touch "$kept/$1/generated"
    fi
}

part_data() {
    local size
    provide_accounts
    provide_bulk
    for size in $sizes; do
        provide_fixture "$size"
        provide_large "$size"
        provide_ledger "$(scaled "$entries" "$size")"
    done
    echo "$(du --summarize --block-size=MB "$kept" | cut -f1) in $kept"
}

# shellcheck shell=bash disable=SC2154
# Sourced by tests/bench/run: how long a review takes, and a verdict.

run_sql() {
    "$programs/psql" --no-psqlrc --quiet --no-align --tuples-only --set=ON_ERROR_STOP=1 "$@"
}

# review ROUTE SQL: prints the milliseconds from sending it to its finished review, which it leaves in review.json.
review() {
    run_sql "${urls[$1]}" --set=sql="$2" --output="$work/review.json" <<'END' | sed -n 's/^Time: \([0-9.]*\) ms.*/\1/p'
\timing on
select countersign.check(:'sql');
END
}

is_rehearsed() {
    grep --quiet --extended-regexp '"is_rehearsed": ?true' "$work/review.json"
}

# start_target NAME FILE...: a database made from those files, behind a gate of its own whose twin is warm.
start_target() {
    local url=postgresql://migrator:$password@127.0.0.1:$database_port/$1 file
    run_sql "${urls[direct]}" --command="create database $1 owner migrator"
    for file in "${@:2}"; do
        run_sql "$url" --file="$file"
    done
    start_gate "$1" "$url" tests/corpus/access.toml
    for _ in {1..60}; do
        review "$1" "create table public.warm ()" >/dev/null
        if is_rehearsed; then
            return
        fi
        sleep 1
    done
    fail "the gate for '$1' has no twin: $(cat "$work/review.json" "$work/$1.log")"
}

# report_review ROUTE DML|DDL SQL: prints a line of the table.
report_review() {
    local round bases
    for ((round = 0; round < rounds; round++)); do
        # The twin is warm again once it has dropped the last clone and made the next.
        [[ $2 == DML ]] || sleep "$seconds"
        review "$1" "$3"
        [[ $2 == DML ]] || is_rehearsed || fail "'$3' was not rehearsed: $(cat "$work/review.json")"
    done >"$work/rounds"
    bases=$(sed 's/"basis": \?"\([a-z]*\)"/\n=\1\n/g' "$work/review.json" | sed -n 's/^=//p' | sort --unique | xargs)
    # shellcheck disable=SC2016
    printf '| %s | `%s` | %s | %s |\n' "$1" "$3" "$(spread %.0f '$1')" "${bases// /, }"
}

# report_verdict ROUTE VERDICT NAME SQL: prints a line of the table. A quick answer counts only if it is the right one.
report_verdict() {
    local round
    for ((round = 0; round < rounds; round++)); do
        sleep "$seconds"
        review "$1" "$4"
        grep --quiet --extended-regexp "\"verdict\": ?\"$2\"" "$work/review.json" ||
            fail "'$4' did not get the verdict '$2': $(cat "$work/review.json")"
    done >"$work/rounds"
    # shellcheck disable=SC2016
    printf '| %s | %s | %s | %s |\n' "$1" "$3" "$2" "$(spread %.0f '$1')"
}

report_verdicts() {
    local route
    echo "| Database | Change | Verdict | Milliseconds |"
    echo "|---|---|---|---|"
    for route in fixture large; do
        report_verdict "$route" holds "Reword a policy" \
            "alter policy notes_remove on notes using ((select auth.uid()) = owner_id)"
        report_verdict "$route" violated "Open a policy that another table relies on" \
            "alter policy documents_read on documents using (true)"
        report_verdict "$route" violated "Break the helper of four tables" \
            "create or replace function private.role_in(team bigint) returns public.team_role
             language sql stable security definer set search_path = ''
             as 'select max(role) from public.memberships where team_id = team'"
        report_verdict "$route" unknown "Add a table that has no rule" \
            "create table todos (id bigint primary key, owner_id uuid not null references auth.users)"
    done
}

measure_reviews() {
    run_sql "${urls[direct]}" --file=tests/corpus/roles.sql --command="alter role migrator password '$password'"
    echo "Median (least–greatest) of $rounds reviews"
    echo
    echo "| Database | Statement | Milliseconds | Rows |"
    echo "|---|---|---|---|"
    start_target fixture tests/corpus/fixture.sql
    report_review fixture DML "update notes set is_public = true where id <= 100"
    report_review fixture DML "delete from teams where id = 8"
    report_review fixture DDL "alter table notes add column stars integer"
    report_review fixture DDL "drop table documents cascade"
    start_target large tests/corpus/fixture.sql tests/bench/large.sql
    report_review large DML "delete from teams where id = 8"
    report_review large DML "update readings set id = -id where sensor = 7"
    report_review large DML "delete from sensors where id < 500"
    report_review large DDL "alter table readings alter id type bigint"
    report_review large DDL "drop table readings"
    echo
    report_verdicts
}

# shellcheck shell=bash disable=SC2154,SC2016
# How long a review takes, and a verdict. A quick answer meets its goal only if it is the right one.

# review SQL: leaves the finished review in review.json, and its milliseconds in review.time.
review() {
    timed_sql "${urls[gate]}" --set=sql="$1" --output="$work/review.json" --file=- >"$work/review.time" \
        <<<"select countersign.check(:'sql')"
}

# values_of KEY: the distinct words that it has in the last review.
values_of() {
    { grep --only-matching --extended-regexp "\"$1\": ?\"?[a-z]+" "$work/review.json" || true; } |
        sed 's/.*[^a-z]//' | sort --unique | paste --serial --delimiters=, | sed 's/,/, /g'
}

# review_rounds SQL KEY: prints the values that the key had. No round begins after the first four times `seconds`.
review_rounds() {
    local round deadline=$((SECONDS + 4 * seconds))
    : >"$work/rounds"
    for ((round = 0; round < rounds && SECONDS < deadline; round++)); do
        review "$1"
        cat "$work/review.time" >>"$work/rounds"
        values_of "$2"
        await_rest
    done | sort --unique | paste --serial --delimiters=/
}

# timing_row GOAL IS_RIGHT CELL...
timing_row() {
    row "${@:3}" "$(spread %.0f '$1')" "$1" "$(met "$2 && $(median %f '$1') <= $1")"
}

# report_rows DATABASE SIZE GOAL SQL
report_rows() {
    local bases
    bases=$(review_rounds "$4" basis)
    timing_row "$3" "${#bases} > 0" "$1" "$2" "\`$4\`" "$bases"
}

# report_schema DATABASE SIZE GOAL SQL
report_schema() {
    local is_rehearsed
    is_rehearsed=$(review_rounds "$4" is_rehearsed)
    if [[ $is_rehearsed == true ]]; then
        timing_row "$3" 1 "$1" "$2" "\`$4\`" rehearsed
    else
        timing_row "$3" 0 "$1" "$2" "\`$4\`" "not rehearsed"
    fi
}

# report_verdict DATABASE SIZE NAME EXPECTED SQL
report_verdict() {
    local verdict
    verdict=$(review_rounds "$5" verdict)
    if [[ $verdict == "$4" && $(values_of is_rehearsed) == true ]]; then
        timing_row 2000 1 "$1" "$2" "$3" "$verdict"
    else
        timing_row 2000 0 "$1" "$2" "$3" "$verdict, where a rehearsed $4 is right"
    fi
}

reviews_of_fixture() {
    report_rows fixture "$1" 100 "update notes set is_public = true where id <= 100"
    report_rows fixture "$1" 100 "delete from teams where id = 8"
    report_schema fixture "$1" 500 "alter table notes add column stars integer"
    report_schema fixture "$1" 500 "drop table documents cascade"
}

reviews_of_large() {
    report_rows large "$1" 3000 "delete from teams where id = 8"
    report_rows large "$1" 3000 "update readings set id = -id where sensor = 7"
    report_rows large "$1" 3000 "delete from sensors where id < 500"
    report_schema large "$1" 3000 "alter table readings alter id type bigint"
    report_schema large "$1" 3000 "drop table readings"
}

# verdicts_of DATABASE SIZE
verdicts_of() {
    report_verdict "$@" "Reword a policy" holds \
        "alter policy notes_remove on notes using ((select auth.uid()) = owner_id)"
    report_verdict "$@" "Open a policy that another table relies on" violated \
        "alter policy documents_read on documents using (true)"
    report_verdict "$@" "Break the helper of four tables" violated \
        "create or replace function private.role_in(team bigint) returns public.team_role
         language sql stable security definer set search_path = ''
         as 'select max(role) from public.memberships where team_id = team'"
    report_verdict "$@" "Add a table that has no rule" unknown \
        "create table todos (id bigint primary key, owner_id uuid not null references auth.users)"
}

# on_each_target COMMAND: calls it with a database and a size, behind a gate whose twin is warm.
on_each_target() {
    local size database started
    for size in $sizes; do
        for database in fixture large; do
            "provide_$database" "$size"
            started=$SECONDS
            start_ruled_gate "${database}_$size"
            review "create table public.warm ()"
            await_rest
            echo "The twin of $database at size $size was warm after $((SECONDS - started)) s" >&2
            "$1" "$database" "$size"
            stop_all_but 1
        done
    done
}

verdict_heading() {
    heading Database Size Change Verdict Milliseconds Goal Met
}

# Together, since a large twin takes long to build.
reviews_and_verdicts_of() {
    "reviews_of_$1" "$2"
    verdicts_of "$@" >>"$work/verdicts"
}

part_reviews() {
    echo "Median (least–greatest) of up to $rounds reviews."
    echo
    heading Database Size Statement Basis Milliseconds Goal Met
    verdict_heading >"$work/verdicts"
    on_each_target reviews_and_verdicts_of
    printf '\n## Verdicts\n\n'
    cat "$work/verdicts"
}

part_verdicts() {
    echo "Median (least–greatest) of up to $rounds reviews."
    echo
    verdict_heading
    on_each_target verdicts_of
}

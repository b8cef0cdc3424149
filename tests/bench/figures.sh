# shellcheck shell=bash disable=SC2154
# Statistics and Markdown. The file `rounds` has a line for each round, and an EXPRESSION is awk's, over its columns.

row() {
    printf '| %s ' "$@"
    echo '|'
}

heading() {
    row "$@"
    printf '|---%.0s' "$@"
    echo '|'
}

# calculate FORMAT EXPRESSION
calculate() {
    awk "BEGIN { printf \"$1\", ($2) }"
}

# met CONDITION
met() {
    calculate %s "$1 ? \"yes\" : \"no\""
}

# order_statistics EXPRESSION: the median, the least and the greatest.
order_statistics() {
    awk "{ printf \"%f\\n\", $1 }" "$work/rounds" | sort --general-numeric-sort | awk '
        { value[NR] = $1 }
        END { printf "%f %f %f\n", (value[int((NR + 1) / 2)] + value[int(NR / 2) + 1]) / 2, value[1], value[NR] }'
}

# median FORMAT EXPRESSION
median() {
    order_statistics "$2" | awk "{ printf \"$1\", \$1 }"
}

# spread FORMAT EXPRESSION: the median, and the range if there were several rounds.
spread() {
    if (($(wc --lines <"$work/rounds") > 1)); then
        order_statistics "$2" | awk "{ printf \"$1 ($1–$1)\", \$1, \$2, \$3 }"
    else
        median "$@"
    fi
}

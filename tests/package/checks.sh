# shellcheck shell=bash
# Checks of an installation, whether by `cmake --install` or from the package. Its programs come first on PATH.

# expect WHAT ACTUAL EXPECTED
expect() {
    [[ $2 == "$3" ]] || fail "$1 is '$2', not '$3'"
}

# expect_within WHAT TEXT PART
expect_within() {
    [[ $2 == *"$3"* ]] || fail "$1 lacks '$3':"$'\n'"$2"
}

# What a command's own help lists, as the witness against the manual and the completions.
subcommands_of() {
    "$@" --help | sed --quiet --regexp-extended '/^subcommands:/I,/^$/s/^  ([a-z][a-z-]*).*/\1/p'
}

options_of() {
    "$@" --help | sed --quiet --regexp-extended 's/^ {2,6}(-[a-z], *)?(--[a-z][a-z-]*).*/\2/p'
}

# Each line is a command, from `countersign` to `countersign agent add`.
commands_from() {
    local subcommand
    echo "$*"
    for subcommand in $(subcommands_of "$@"); do
        commands_from "$@" "$subcommand"
    done
}

# offers_of_bash LINE: what the installed completion offers at the line's end, on one line.
offers_of_bash() (
    # shellcheck source=/dev/null
    source "$prefix/share/bash-completion/completions/countersign"
    read -ra COMP_WORDS <<<"${1//=/ = }"
    [[ $1 != *' ' ]] || COMP_WORDS+=('')
    COMP_CWORD=$((${#COMP_WORDS[@]} - 1))
    set +e
    _countersign
    printf '%s\n' "${COMPREPLY[@]}" | sort | xargs
)

# check_completion SHELL: needs a function offers_of_SHELL.
check_completion() (
    local offers=offers_of_$1 words offered name count=0
    cd "$(mktemp --directory --tmpdir="$scratch")" || exit
    mkdir some-folder
    touch some-file
    while read -ra words; do
        offered=" $($offers "${words[*]} ") $($offers "${words[*]} --") "
        for name in $(subcommands_of "${words[@]}") $(options_of "${words[@]}"); do
            expect_within "$1's completion of ${words[*]}" "$offered" " $name "
            count=$((count + 1))
        done
    done < <(commands_from countersign)
    ((count > 100)) || fail "the help was not understood: it gave only $count commands and options"

    expect "$1's offer of modes" "$($offers 'countersign init --mode ')" "read-only strict write"
    expect "$1's offer after =" "$($offers 'countersign init --mode=st')" strict
    expect "$1's offer after a value" "$($offers 'countersign --socket key agent ')" "add list remove"
    expect "$1's offer of outer options" "$($offers 'countersign agent add --conf')" --config
    expect "$1's offer of files" "$($offers 'countersign submit some-')" "some-file some-folder"
    expect "$1's offer of folders" "$($offers 'countersign receipt ID --out some-')" some-folder
    expect "$1's offer for free text" "$($offers 'countersign reject ID --reason some-')" ""
    expect_within "$1's offer of programs" "$($offers 'countersign run -- countersign-g')" countersign-gate
)

manual_page() {
    gzip --decompress --stdout "$prefix"/share/man/man?/"$1".?.gz | sed 's/\\-/-/g'
}

check_manual() {
    local program words part option
    for program in countersign countersign-gate countersign-console; do
        for option in --help $(options_of $program); do
            expect_within "$program(1)" "$(manual_page $program)" "$option"
        done
    done
    while read -ra words; do
        part=$(manual_page countersign | sed --quiet --regexp-extended "/^\.SS ${words[*]}( [^a-z].*)?$/,/^\.S[SH] /p")
        [[ -n $part ]] || fail "countersign(1) lacks ${words[*]}"
        for option in $(options_of "${words[@]}" | grep --invert-match --line-regexp -e --help); do
            expect_within "countersign(1) on ${words[*]}" "$part" "$option"
        done
    done < <(commands_from countersign | tail --lines=+2)
    expect_within "countersign-gate.toml(5)" "$(manual_page countersign-gate.toml)" $'.TP\n\\&\\fBstate_dir\\fR\n'
}

# check_demo PROGRAM...: the command that stands for countersign.
check_demo() {
    local story
    story=$(cd / && DISPLAY='' WAYLAND_DISPLAY='' "$@" demo </dev/null 2>&1) ||
        fail "the demo failed: $story"
    expect_within "the demo" "$story" "public.shipments"
    expect_within "the demo" "$story" "The data is intact"
}

# check_installation PREFIX
check_installation() {
    prefix=$1
    local program
    for program in countersign countersign-gate countersign-console; do
        expect "the place of $program" "$(command -v $program)" "$prefix/bin/$program"
        $program --version >/dev/null || fail "$program does not start"
    done
    expect_within "the unit" "$(<"$prefix/lib/systemd/system/countersign-gate.service")" \
        "ExecStart=\"$prefix/bin/countersign-gate\" "
    check_manual
    check_completion bash
}

scratch=$(mktemp --directory)
# Started by root, PostgreSQL runs as another user, who must get through.
chmod 711 "$scratch"

#compdef countersign
# What follows this function is generated from the program's own definitions.

__countersign_program() {
    # _arguments leaves a -- that no option precedes.
    if [[ $words[1] == -- ]] && ((CURRENT > 1)); then
        shift words
        ((CURRENT--))
    fi
    _normal
}

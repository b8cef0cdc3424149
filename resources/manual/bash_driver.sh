# shellcheck shell=bash
# Completion for countersign(1). The tables at the end are generated from the program's own definitions.

_countersign() {
    local current=${COMP_WORDS[COMP_CWORD]} path=countersign option='' index word
    local commands options valued operands takes
    _countersign_command "$path"
    for ((index = 1; index < COMP_CWORD; index++)); do
        word=${COMP_WORDS[index]}
        if [[ -n $option ]]; then
            # Bash splits --option=value into three words.
            [[ $word == = ]] || option=
        elif [[ $word == -- ]]; then
            commands='' options=''
            ((index + 1 == COMP_CWORD)) || operands=-f
            break
        elif [[ " $valued " == *" $word "* ]]; then
            option=$word
        elif [[ " $commands " == *" $word "* ]]; then
            path+=" $word"
            _countersign_command "$path"
        fi
    done

    if [[ -n $option ]]; then
        [[ $current != = ]] || current=
        _countersign_option "$path $option"
    elif [[ $current == -* ]]; then
        takes=$options
    else
        takes=${commands:-$operands}
    fi

    if [[ $takes == -[cdf] ]]; then
        compopt -o filenames 2>/dev/null
        mapfile -t COMPREPLY < <(compgen "$takes" -- "$current")
    else
        mapfile -t COMPREPLY < <(compgen -W "$takes" -- "$current")
    fi
}
complete -F _countersign countersign

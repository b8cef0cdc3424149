# Usage: zsh offers.zsh LINE
#
# Prints what zsh offers at the end of LINE. Only an interactive shell completes, so this types into one.
zmodload zsh/zpty
zpty shell zsh -f -i
zpty -w shell 'autoload compinit; compinit -u; PS1=
compadd() {
    [[ ${@[1,(i)(-|--)]} == *-(O|A|D)\ * ]] && { builtin compadd "$@"; return }
    local -a found
    builtin compadd -O found "$@"
    print -l "" OFFER\ $^found
    builtin compadd "$@"
}
offer() { _main_complete; compstate[insert]= compstate[list]=; print -l "" FINISH""ED }
zle -C offer complete-word offer; bindkey "^I" offer; print REA""DY'
zpty -r shell line '*READY*'
zpty -w -n shell "$1"$'\t'
zpty -r shell answer '*FINISHED*'
zpty -d shell
print -rl -- ${${(M)${(f)${answer//$'\r'}}:#OFFER ?*}#OFFER }

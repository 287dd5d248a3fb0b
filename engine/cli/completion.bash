# Bash completion for injguard. It reads the program's own help, so it is never out of date.
# shellcheck shell=bash

_injguard() {
    local word=${COMP_WORDS[COMP_CWORD]} choices=
    if ((COMP_CWORD == 1)); then
        choices="--help --version $("$1" --help 2>/dev/null |
            sed -n '/^Commands:/,/^$/s/^  \([a-z]*\) .*/\1/p')"
    elif [[ $word == -* ]]; then
        choices=$("$1" "${COMP_WORDS[1]}" --help 2>/dev/null |
            sed -n 's/^  \(-., \)\{0,1\}\(--[a-z0-9-]*\).*/\2/p')
    elif ((COMP_CWORD == 2)); then
        case ${COMP_WORDS[1]} in
        config) choices="show set unset validate" ;;
        hook) choices="claude codex gemini cursor" ;;
        rules) choices=$("$1" rules 2>/dev/null | awk '{ print $2 }') ;;
        esac
    fi
    mapfile -t COMPREPLY < <(compgen -W "$choices" -- "$word")
}

complete -o default -F _injguard injguard

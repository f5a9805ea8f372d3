# shellcheck shell=bash
# Completion for the proftools commands. Options come from --help, so they cannot go stale.

_proftools() {
    local command=$1 word=$2 previous=$3 words='' suite=() i
    [ "$previous" != = ] || previous=${COMP_WORDS[COMP_CWORD - 2]}
    [ "$word" != = ] || word=''
    case $previous in
    --format)
        words='baseline yaml json profb jvmci iprof html'
        [[ $command != *profdiff ]] || words='text json markdown github html unified policy'
        ;;
    --arch) words='amd64 arm64 arm x86' ;;
    --color) words='auto always never' ;;
    --fail-on) words='regression change improvement note none' ;;
    -o | --output | -f | --file | --junit | --html | --markdown) ;;
    *)
        if [[ $word == -* ]]; then
            words=$("$command" --help | sed -n 's/^  \(-., \|    \)\(--[a-z-]*\).*/\2/p')
        elif [[ $command == *proftest ]]; then
            for ((i = 1; i < COMP_CWORD; i++)); do
                [[ ${COMP_WORDS[i]} != -f && ${COMP_WORDS[i]} != --file ]] || suite=(-f "${COMP_WORDS[i + 1]}")
            done
            # compgen would expand what a name holds, so only plain ones are offered.
            words=$("$command" "${suite[@]}" --list 2>/dev/null | grep -x '[[:alnum:]._-]*')
        fi
        ;;
    esac
    mapfile -t COMPREPLY < <(compgen -W "$words" -- "$word")
}

complete -o default -F _proftools profdump profmerge profdiff profrecord proftest

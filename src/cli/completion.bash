# shellcheck shell=bash
# Bash completion for wavesh. It asks the program for its options, targets and lessons, so it lists none itself.

_wavesh() {
    local program=$1 word=$2 previous=$3 subcommands form=() words=
    subcommands=$("$program" --help | sed -n '/^Subcommands/,/^$/s/^  \([a-z][a-z]*\) .*/\1/p')
    if ((COMP_CWORD > 1)) && grep -qxF -e "${COMP_WORDS[1]}" <<<"$subcommands"; then form=("${COMP_WORDS[1]}"); fi

    if [[ $previous == -t || $previous == --target ]]; then
        words=$(COLUMNS='' "$program" -c targets | awk 'NR > 1 { print $1; for (i = 4; i <= NF; i++) print $i }')
    elif [[ $previous == --wave ]]; then
        words='32 64'
    elif [[ $word == -* ]]; then
        words=$("$program" "${form[@]}" --help | sed -n 's/^  \(-[A-Za-z],\|   \) \(--[a-z-]*\).*/\2/p')
    elif [[ $previous == learn ]]; then
        words=$(COLUMNS='' "$program" learn | awk '$1 ~ /^[0-9]+$/ { print $2 }')
    elif ((COMP_CWORD == 1)); then
        words=$subcommands
    fi
    mapfile -t COMPREPLY < <(compgen -W "$words" -- "$word")
}

# With no match, bash offers files.
complete -o default -F _wavesh wavesh

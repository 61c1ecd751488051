# Bash completion for vhud. Its words come from "vhud --help", and so are never out of date.

# The first word of each row under a heading.
_vhud_rows() {
    sed -n "/^$1/,/^\$/s/^  \([^ =]*=\{0,1\}\).*/\1/p" <<<"$help"
}

# The words of a list such as "Modes:".
_vhud_list() {
    awk -v title="$1:" '/^[^ ]/ { on = $1 == title; $1 = "" } on { gsub(",", ""); print }' <<<"$help"
}

_vhud_offer() {
    mapfile -t COMPREPLY < <(compgen -W "$*" -- "$cur")
}

_vhud_offer_pids() {
    _vhud_offer "$("${words[0]}" list 2>/dev/null | awk 'NR > 1 { print $1 }')"
}

_vhud_serve_word() {
    case $prev in
    --pid) _vhud_offer_pids ;;
    --ssh) _known_hosts_real -a -- "$cur" ;;
    --port | --remote-path) ;;
    *) _vhud_offer --pid --ssh --remote-path --port ;;
    esac
}

_vhud_command_word() {
    case $prev in
    mode | panel | experiment | inspector | attachment | channel)
        _vhud_offer "$(_vhud_list "${prev^}s")" ;;
    freeze) _vhud_offer when ;;
    when | trigger | and | or) _vhud_offer "$(_vhud_list Counters)" ;;
    record) _vhud_offer start stop toggle ;;
    ctl | *\; | +([0-9])) _vhud_offer --pid "$(_vhud_rows Commands)" ;;
    --pid) _vhud_offer_pids ;;
    *)
        if grep -qw -- "$prev" <<<"$(_vhud_list Panels) $(_vhud_list Experiments)"; then
            _vhud_offer on off toggle
        else
            _filedir
        fi
        ;;
    esac
}

_vhud_tool_word() {
    case $prev:$cur in
    --format:*) _vhud_offer csv mangohud perfetto ;;
    --from:* | --to:* | --surface:* | --fail-over:*) ;;
    --sysroot:*) _filedir -d ;;
    -o:*) _filedir ;;
    *:-*) _vhud_offer --from --to --surface "$@" ;;
    *) _filedir vhud ;;
    esac
}

_vhud() {
    local cur prev words cword help i
    _init_completion -n =: || return
    help=$("${words[0]}" --help 2>/dev/null)
    ((cword > 1)) && case ${words[1]} in
    ctl) _vhud_command_word; return ;;
    serve) _vhud_serve_word; return ;;
    report) _vhud_tool_word -o --vs --sysroot; return ;;
    stutters) _vhud_tool_word --json --sysroot; return ;;
    export) _vhud_tool_word -o --format --sysroot; return ;;
    diff) _vhud_tool_word --vs --json --fail-over --all --allow-{partial,altered,stale}; return ;;
    check) _vhud_tool_word --json --allow-{partial,altered,stale}; return ;;
    list | doctor) return ;;
    esac

    # From the app on, it is the app's own completion. Every option has a value.
    for ((i = 1; i < cword; i++)); do
        case ${words[i]} in
        --) ((i++)); break ;;
        --*=*) ;;
        -*) ((i++)) ;;
        *) break ;;
        esac
    done
    if ((i < cword)) || [[ $prev == -- ]]; then
        for ((cword = 1; cword < COMP_CWORD; cword++)); do
            [[ ${COMP_WORDS[cword]} == "${words[i]}" ]] && break
        done
        _command_offset "$cword"
        return
    fi

    case $prev:$cur in
    --mode:*) _vhud_offer "$(_vhud_list Modes)" ;;
    --experiment:*) _vhud_offer "$(_vhud_list Experiments)" ;;
    --frame-end:*) _vhud_offer swap finish flush clear ;;
    --set:*)
        _vhud_offer "$(_vhud_rows Settings | grep -v '\.')"
        compopt -o nospace 2>/dev/null
        ;;
    --log:* | --record:* | --config:*) _filedir ;;
    --at:* | --frames:* | --record-frames:*) ;;
    *:-*) _vhud_offer "$(_vhud_rows Options)" ;;
    *)
        ((cword == 1)) && _vhud_offer "$(_vhud_rows Or,)"
        compopt -o filenames 2>/dev/null
        mapfile -t -O "${#COMPREPLY[@]}" COMPREPLY < <(compgen -c -- "$cur")
        ;;
    esac
}

complete -F _vhud vhud

# The reader's shell. It is interactive, so that aliases and ~/.bashrc work as they do for a person.
# $1 is this terminal's folder, $2 the word that marks FirstRun's messages, and $3 a script to start from.
__fr_dir=$1 __fr_mark=$2 __fr_start=$3 __fr_last=0 __fr_word=
set --
set +m +H +o history

__fr_tell() { builtin printf '\036%s %s\037' "$__fr_mark" "$1" >/dev/tty; }

__fr_status() { return "$1"; }

# Of the variables in __fr_names, those that are not bash's or FirstRun's own.
__fr_sift() {
    local __fr_name IFS=$'\n'
    __fr_sifted=$__fr_names __fr_kept=()
    for __fr_name in $__fr_names; do
        case $__fr_name in
            __fr_* | BASH* | COMP_* | DIRSTACK | EPOCH* | EUID | FUNCNAME | GROUPS | HIST* | LINENO | PIPESTATUS) ;;
            PPID | PWD | RANDOM | SECONDS | SHELLOPTS | SHLVL | SRANDOM | UID | _) ;;
            *) __fr_kept+=("$__fr_name") ;;
        esac
    done
}

# What another terminal needs in order to go on from here.
__fr_save() {
    compgen -v >|"$__fr_dir/names"
    read -r -N 1000000 __fr_names <"$__fr_dir/names" || :
    [[ $__fr_names == "${__fr_sifted-}" ]] || __fr_sift
    { declare -p "${__fr_kept[@]}"; declare -f; alias -p; printf 'builtin cd -- %q\n' "$PWD"; } >|"$__fr_dir/state"
}

# The status of a pipe, from its own and then those of its commands.
# $1 has a letter for each writer in the pipe: `g` searches, so 1 only means no match; `h` feeds a reader that may
# close the pipe early, so that its output has to say whether it failed; `-` is any other.
__fr_pipe() {
    local __fr_index=0 __fr_code
    __fr_failed=$2
    for __fr_code in "${@:3:${#1}}"; do
        case ${1:__fr_index++:1}$__fr_code in
            ?0 | ?141 | g1) ;;
            h*) __fr_doubt=$__fr_code ;;
            *) ((__fr_failed)) || __fr_failed=$__fr_code ;;
        esac
    done
}

# Called after each command that must succeed. The last argument is $_, so that the next command still has it.
# $1 is `more` if another command may follow, which could end the shell or keep it busy before its state is saved.
__fr_check() {
    __fr_pipe "${@:2}"
    __fr_word=${!#}
    if [[ -s $__fr_dir/inner ]]; then
        ((__fr_failed)) || read -r __fr_failed <"$__fr_dir/inner"
        : >|"$__fr_dir/inner"
    fi
    ((__fr_failed || BASH_SUBSHELL)) || [[ $1 != more ]] || __fr_save
    return "$__fr_failed"
}

# Called at the end of a $(...), whose status the command around it would hide.
__fr_inner() {
    __fr_pipe "$@"
    ((__fr_failed == 0)) || echo "$__fr_failed" >|"$__fr_dir/inner"
    return "$2"
}

# The interpreter that a reader would type a block of Python into.
__fr_python() {
    if [[ -z ${VIRTUAL_ENV-} ]]; then
        [[ -f uv.lock ]] && { echo uv run --quiet python; return; }
        [[ -f poetry.lock ]] && { echo poetry run python; return; }
        [[ -f pdm.lock ]] && { echo pdm run python; return; }
        [[ -f Pipfile.lock ]] && { echo pipenv run python; return; }
        grep -qs '^uv = ' .venv/pyvenv.cfg && { echo "$PWD/.venv/bin/python"; return; }
    fi
    type -P python || type -P python3 || echo python
}

# This terminal has no screen to draw on, which is no fault of a page.
clear() { :; }
tput() { command tput "$@" || :; }

eval "$__fr_start" >/dev/null 2>&1 </dev/null
__fr_save
__fr_tell ready
while { builtin read -r __fr_last <"$__fr_dir/jobs"; __fr_failed=0 __fr_doubt=0 __fr_cut=1; } 2>/dev/null; do
    { __fr_status "$__fr_last" "$__fr_word" && : "$__fr_word"; } 2>/dev/null
    . "$__fr_dir/step"
    { __fr_save; __fr_tell "done $((__fr_failed ? __fr_failed : __fr_cut)) $__fr_doubt"; } 2>/dev/null
done

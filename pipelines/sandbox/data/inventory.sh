# Print the packages that a page installed, those of the active Python first. $1 is the state of the reader's shell.
home=$HOME work=$PWD
eval "$1" >/dev/null 2>&1 </dev/null
set +eu
{
    sites=$(python3 -c 'import site; print(site.getusersitepackages(), *site.getsitepackages(), sep="\n")')
    while read -r site; do
        [[ $site == /usr/lib/* ]] || find "$site" -maxdepth 1 -name '*.dist-info'
    done <<<"$sites"
    find "$PWD" "$work" "$home" /tmp /usr/local/lib /opt/firstrun/python -maxdepth 9 \
        \( -name .cache -o -name .git -o -name __pycache__ -o -name _cacache -o -name _vendor \) -prune -o \
        -name node_modules -prune -print -o -name '*.dist-info' -prune -print
    # uvx installs into its cache, which also holds what uv only built with.
    find "$home/.cache/uv" -name firstrun-local -printf '%h\n'
} 2>/dev/null | while read -r folder; do
    if [[ $folder == *.dist-info ]]; then
        [[ -e $folder/firstrun-local ]] && mark=local || mark=
        printf 'pypi\t%s\t%s\n' "${folder##*/}" "$mark"
    else
        grep -soHE '"version": *"[^"]+"|"firstrunLocal"' "$folder"/{,@*/}*/package.json
    fi
done

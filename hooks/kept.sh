# The hook that was here may go by its own name, and may look for helpers beside itself or above. So it runs
# under that name in a mirror of this folder, which lies beside the folder. Only a stale mirror starts programs.
suffix=${kept#*.}

# Or a folder with one in it.
is_program() {
    [ ! -h "$1" ] || return
    for file in "$1" "$1"/*; do [ -f "$file" ] && [ -x "$file" ] && return; done
    return 1
}

is_fresh() { [ "$image" -ef "$original" ] && { [ -x "$image" ] || [ -h "$image" ]; }; }
drop() { [ $how != check ] && rm -rf "$image"; }

# Programs get hard links, since `find -type f` skips symbolic ones, and some languages name a script by its
# target. The rest get symbolic links. `how` is check, link or copy, and a check fails if anything is stale.
reflect() {
    for image in "$2"/* "$2"/.[!.]*; do
        [ -e "$1/${image##*/}" ] || { [ ! -h "$image" ] && ! is_program "$image"; } || drop || return
    done
    for entry in "$1"/* "$1"/.[!.]*; do
        case $entry in
            "$real"/*/* | "$real/$name.sample") ;;
            *.sample | */.gitignore | *.before-handover) continue ;;
        esac
        image=$2/${entry##*/} original=$entry
        reflected="$reflected<$image>"
        [ ! -e "$entry.$suffix" ] || original=$entry.$suffix
        own=$original
        # A link to a kept hook now leads to the gate that took its place.
        [ ! -h "$own" ] || for other in "$real"/*."$suffix"; do
            [ ! "$own" -ef "${other%."$suffix"}" ] || original=$other
        done
        if [ -d "$original" ] && is_program "$original"; then
            [ -d "$image" ] && [ ! -h "$image" ] || { drop && mkdir "$image"; } || return
            reflect "$entry" "$image" || return
        elif [ -e "$original" ] && ! is_fresh; then
            drop || return
            if [ $how = copy ] && [ ! -h "$original" ]; then
                cp -RLp "$original" "$image"
            elif is_program "$original"; then
                ln "$original" "$image"
            elif [ $how = link ] && [ -h "$original" ] && [ "$original" = "$own" ]; then
                cp -P "$original" "$image" && [ "$image" -ef "$original" ] || ln -sfn "$original" "$image"
            else
                # Git for Windows' `ln -s` makes a copy.
                ln -sn "$original" "$image" && [ -h "$image" ] || { drop; false; }
            fi || return
        fi
    done
    return 0
}

# Fails where a link can't be made, or while another run is at it.
refresh() (
    how=link
    mkdir -p "$mirror" && mkdir "$mirror/..busy" || exit
    trap 'rmdir "$mirror/..busy"' EXIT
    trap 'exit 1' HUP INT TERM
    echo '*' >"$mirror/.gitignore" && reflect "$real" "$mirror"
)

# What the hook wrote beside itself belongs in the real folder.
bring_back() {
    for image in "$2"/* "$2"/.[!.]*; do
        entry=$1/${image##*/}
        [ -e "$image" ] && [ ! -h "$image" ] && [ "$image" != "$mirror/.gitignore" ] || continue
        [ ! -e "$entry.$suffix" ] || entry=$entry.$suffix
        if [ ! -e "$entry" ]; then
            case $reflected in *"<$image>"*) ;; *) mv "$image" "$entry" ;; esac
        elif [ -d "$image" ]; then
            bring_back "$entry" "$image"
        elif [ ! -h "$entry" ] && [ "$image" -nt "$entry" ]; then
            mv -f "$image" "$entry"
        fi
    done
}

run_kept() {
    given_path=$PATH how=check reflected= ending=.${suffix%before-handover}handover-mirror
    PATH=$PATH:/usr/bin:/bin
    case $here in /* | ?:*) real=$here ;; *) real=$PWD/$here ;; esac
    case $real in */ | */. | */..) start= ;; *) start=$here$ending ;; esac
    [ -n "$start" ] && [ ! -h "$here" ] || real=$(CDPATH='' cd -P "$here" && pwd) || exit
    mirror=$real$ending
    if ! reflect "$real" "$mirror" && ! { refresh 2>/dev/null && reflect "$real" "$mirror"; }; then
        # Copies would go stale, so this mirror serves for one run.
        how=copy start=
        mirror=$(mktemp -d "$mirror.XXXXXX" 2>/dev/null || mktemp -d "${TMPDIR:-/tmp}/handover-mirror.XXXXXX") || exit
        echo '*' >"$mirror/.gitignore"
        reflect "$real" "$mirror" || { rm -rf "$mirror"; exit 2; }
    fi
    # Where the folder is reached by a link, a shell's `cd ..` must go back along that link.
    [ -z "$start" ] || [ "$start" -ef "$mirror" ] || ln -sfn "$mirror" "$start" 2>/dev/null || start=

    called=${start:-$mirror}/$1
    shift
    trap 'stopped=yes' HUP INT TERM
    stopped=
    PATH=$given_path HANDOVER_MIRRORED=$real HANDOVER_RUNNING="$HANDOVER_RUNNING<$PWD/$kept>" "$called" "$@"
    status=$?
    bring_back "$real" "$mirror"
    [ $how != copy ] || rm -rf "$mirror"
    trap - HUP INT TERM
    PATH=$given_path
    [ -z "$stopped" ] || exit 130
    return $status
}

if [ ! "$0" -ef "$here/$name" ]; then
    # Another tool has moved this hook. The kept one may be that tool's own, and so may have called this.
    case $HANDOVER_RUNNING in *"<$PWD/$kept>"*) kept= ;; esac
elif [ -h "$0" ] && [ "${0##*/}" != "$name" ]; then
    # Another hook that was a link to the kept one now leads here.
    [ ! -x "$here/$kept" ] || run_kept "${0##*/}" "$@"
    exit
fi
if [ -f "$here/$kept" ] && [ -x "$here/$kept" ]; then
    # Git lists refs or commits on standard input, and both the kept hook and the tool need them.
    case $name in pre-push | pre-receive | post-rewrite)
        refs=$(while IFS= read -r row || [ -n "$row" ]; do printf '%s\n' "$row"; done) || exit ;;
    esac
    feed run_kept "$name" "$@" || exit
fi

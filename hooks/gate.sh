#!/bin/sh
# Written by `handover install`. `handover uninstall` removes it, and puts back the hook that was here.
name=@NAME@
tool=@TOOL@
kept=@KEPT@
refs= broken=
case $0 in */*) here=${0%/*} ;; *) here=. ;; esac

feed() {
    if [ -n "$refs" ]; then printf '%s\n' "$refs" | "$@"; else "$@"; fi
}

# Returns only if this copy of the tool can't run.
try() {
    [ -x "$1" ] && [ ! "$1" -ef "$broken" ] || return
    # A script whose Python is gone would make the shell complain.
    read -r line <"$1"
    case $line in '#!/'*) line=${line#??}; [ -x "${line%% *}" ] || [ -x "${line% -*}" ] || return ;; esac
    feed "$@" && exit
    status=$?
    # A copy that can't even print its help has judged nothing.
    ! "$1" --help >/dev/null 2>&1 || exit $status
    broken=$1
}

try_each() {
    try "$tool" "$@"
    folders=$PATH:
    while [ -n "$folders" ]; do
        try "${folders%%:*}/handover-hook" "$@"
        folders=${folders#*:}
    done
    # A hook that others may share holds no path, so each clone notes its own.
    read -r tool 2>/dev/null <"$(git rev-parse --git-common-dir)/@NOTED@" && try "$tool" "$@"
}

gate() {
@SHORTCUT@    try_each "$name" "$@"

    # Other repositories may share this folder of hooks.
    [ -e .handover.yaml ] || [ "$name" = pre-receive ] || exit 0
    # Quoted for pasting, whatever the folder's name holds.
    here=\'$(cd "$here" && pwd | PATH=$PATH:/usr/bin:/bin sed "s/'/'\\\\''/g")\'
    printf '%s\n' >&2 \
        "handover: error: the $name hook can't run handover-hook, so it can't judge this" \
        "  hint: reinstall it:     "@REINSTALL@ \
        "        remove the hooks: (cd -P $here"' && for h in *; do [ ! -h "$h" ] && grep -qs "^# Written by .handover install" "$h" || continue; k=$(sed -n "s/^kept=//p" "$h"); rm "$h"; [ ! -e "$k" ] || mv "$k" "$h"; done; rm -rf "$PWD".*handover-mirror)'
    exit 2
}

# `handover doctor` asks only whether the tool can be reached.
[ -z "$HANDOVER_PROBE" ] || { try_each --help; exit 2; }

# Reached through a hook that another of ours has kept, this leaves the judging to that one, which comes after.
case $HANDOVER_RUNNING in *"<$PWD/$name."*)
    outer=$HANDOVER_MIRRORED/$name
    [ "$0" -ef "$outer" ] || ! grep -qs "^# Written by .handover install" "$outer" || gate() { exit 0; } ;;
esac

# Another tool may have moved this hook into a subfolder, or be calling it from the mirror described below.
case $here in *handover-mirror*) here=${HANDOVER_MIRRORED:-$here} ;; esac
if [ ! -e "$here/$kept" ]; then
    [ -e "$here/../$kept" ] || gate "$@"
    here=$here/..
fi

@RUN_KEPT@gate "$@"

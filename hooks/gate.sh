#!/bin/sh
# Written by `handover install`. `handover uninstall` removes it, and puts back the hook that was here.
name=@NAME@
tool=@TOOL@
kept=@KEPT@
refs=
case $0 in */*) here=${0%/*} ;; *) here=. ;; esac

feed() {
    if [ -n "$refs" ]; then printf '%s\n' "$refs" | "$@"; else "$@"; fi
}

# Returns only if this copy of the tool can't run.
try() {
    [ -x "$1" ] || return
    read -r first_line <"$1"
    case $first_line in '#!/'*) first_line=${first_line#??}; [ -x "${first_line% -*}" ] || return ;; esac
    feed "$@"
    status=$?
    # The shell's own codes, for a script whose Python is gone.
    [ $status = 126 ] || [ $status = 127 ] || exit $status
}

judge() {
    try "$tool" "$@"
    folders=$PATH:
    while [ -n "$folders" ]; do
        try "${folders%%:*}/handover-hook" "$@"
        folders=${folders#*:}
    done
    # A hook that others may share holds no path, so each clone notes its own.
    read -r tool 2>/dev/null <"$(git rev-parse --git-common-dir)/@NOTED@" && try "$tool" "$@"
}

# `handover doctor` asks only whether the tool can be reached.
[ -z "$HANDOVER_PROBE" ] || { judge --help; exit 2; }

@RUN_KEPT@
@SHORTCUT@
judge "$name" "$@"

# Other repositories may share this folder of hooks.
[ -e .handover.yaml ] || [ "$name" = pre-receive ] || exit 0
# Quoted for pasting, whatever the folder's name holds.
here=\'$(cd "$here" && pwd | sed "s/'/'\\\\''/g")\'
printf '%s\n' >&2 \
    "handover: error: the $name hook can't run handover-hook, so it can't judge this" \
    "  hint: reinstall it:     "@REINSTALL@ \
    "        remove the hooks: (cd -P $here"' && for h in *; do [ ! -h "$h" ] && grep -qs "^# Written by .handover install" "$h" || continue; k=$(sed -n "s/^kept=//p" "$h"); rm "$h"; [ ! -e "$k" ] || mv "$k" "$h"; done; rm -rf "$PWD".*handover-mirror)'
exit 2

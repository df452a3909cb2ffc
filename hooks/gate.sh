#!/bin/sh
# Written by `handover install`. `handover uninstall` removes it, and puts back the hook that was here.
name=@NAME@
tool=@TOOL@
case $0 in */*) here=${0%/*} ;; *) here=. ;; esac
kept=$here/$name.before-handover

[ -x "$tool" ] || tool=$(command -v handover-hook)
# `handover doctor` asks only whether the tool can be reached.
[ -z "$HANDOVER_PROBE" ] || exec "$tool" --help
@BEFORE@
if [ -x "$kept" ]; then
    @FEED@@RUN_KEPT@ || exit
fi

if [ -n "$tool" ]; then
@SHORTCUT@    @FEED@"$tool" "$name" "$@"
    status=$?
    # The shell's own codes, for a script whose Python is gone.
    [ $status = 126 ] || [ $status = 127 ] || exit $status
fi

# Other repositories may share this folder of hooks.
[ -e .handover.yaml ] || [ "$name" = pre-receive ] || exit 0
# Quoted for pasting, whatever the folder's name holds.
here=\'$(cd "$here" && pwd | sed "s/'/'\\\\''/g")\'
reinstall=@REINSTALL@
cat >&2 <<EOF
handover: error: the $name hook can't run handover-hook, so it can't judge this
  hint: reinstall it:     $reinstall
        remove the hooks: for h in $here/*; do grep -qs '^# Written by .handover install' "\$h" && rm "\$h"; done; for h in $here/*.before-handover; do [ ! -e "\$h" ] || mv "\$h" "\${h%.*}"; done
EOF
exit 2

#!/bin/sh
# Written by `handover install`. `handover uninstall` removes it, and puts back the hook that was here.
name=@NAME@
tool=@TOOL@
case $0 in */*) kept=${0%/*} ;; *) kept=. ;; esac
kept=$kept/$name.before-handover

if [ -x "$kept" ]; then
    @RUN_KEPT@ || exit
fi

if ! [ -x "$tool" ] && ! tool=$(command -v handover-hook); then
    # Other repositories may share this folder of hooks.
    [ -e .handover.yaml ] || exit 0
    reinstall=@REINSTALL@
    cat >&2 <<EOF
handover: error: the $name hook can't find handover-hook, so it can't judge this
  hint: reinstall it:     $reinstall && handover install
        remove the hooks: for h in "${kept%/*}"/*; do grep -qs '^# Written by .handover install' "\$h" && rm "\$h"; done; for h in "${kept%/*}"/*.before-handover; do [ ! -e "\$h" ] || mv "\$h" "\${h%.*}"; done
EOF
    exit 2
fi

exec "$tool" "$name" "$@"

    # Adds one line to the logbook, for a commit that was made or for those that were rewritten.
    [ -e .handover.yaml ] || exit 0
    PATH=$PATH:/usr/bin:/bin own=${GIT_DIR:-.git} ref= id= last= steps= pairs= commits=HEAD kind=commit
    [ -d "$own" ] || own=$(git rev-parse --git-dir) || exit 0
    for state in "$own/rebase-merge" "$own/rebase-apply"; do
        # A rebase may yet be aborted, and it lists all that it has made when it ends.
        [ -f "$state/head-name" ] || continue
        [ "$1" = rebase ] && read -r ref <"$state/head-name" && read -r last <"$state/onto" || exit 0
        steps=$state/done
    done
    [ -n "$ref" ] || read -r _ ref <"$own/HEAD"
    [ "$ref" != refs/heads/.invalid ] || ref=$(git symbolic-ref -q HEAD)  # under reftable
    case $ref in refs/heads/*) ;; *) ref=- ;; esac
    common=$own
    [ ! -f "$own/commondir" ] || read -r common <"$own/commondir"
    case $common in "$own" | /* | ?:*) ;; *) common=$own/$common ;; esac
    [ -d "$own/handover" ] && [ -d "$common/handover" ] || mkdir -p "$own/handover" "$common/handover" || exit 0
    [ -s "$own/handover/worktree" ] || od -An -N8 -tx1 /dev/urandom | tr -d ' ' >"$own/handover/worktree"
    read -r id <"$own/handover/worktree" || exit 0
    if [ "$name" = post-rewrite ]; then
        [ -n "$refs" ] || refs=$(cat)
        # Git says of a skipped commit, as of a fixup, that it became the one before it. Its work is gone.
        kind=rewrite pairs=$(printf '%s\n' "$refs" | while read -r old new _; do
            if [ "$new" != "$last" ] || grep -Eqs "^[fs][a-z]* (-[cC] )?$old" "$steps"; then echo "$old $new"; fi
            last=$new
        done)
        [ -n "$pairs" ] || exit 0
        commits=$(printf '%s\n' "$pairs" | cut -d ' ' -f 2)
    fi
    # Newlines become unit separators, and `dd` gathers it into one write, since others may be writing too.
    export LC_ALL=C
    {
        printf '\0%s %s %s %s' $kind "$id" "$ref" "$pairs"
        git rev-list --no-walk=unsorted --no-commit-header --encoding=UTF-8 --stdin \
            --format='%x1e%H%n%T%n%P%n%at%n%an%n%B' <<END
$commits
END
        printf '\0'
    } | tr '\n\0' '\037\n' | dd obs=1048576 2>/dev/null >>"$common/handover/logbook"
    exit 0

    # `handover new --commit` has judged its own commit, and commit-msg will do so again.
    [ -z "$HANDOVER_LOCKS_HELD" ] || exit 0
    # Python starts only if the configuration is staged, or a Markdown file that may be a handover or a note.
    staged() { ! GIT_LITERAL_PATHSPECS=0 git diff-index --cached --quiet HEAD -- .handover.yaml "$1" 2>/dev/null; }
    staged ':(glob)**/*.md' || exit 0
    folder=$(git grep --cached -G -h --no-color --no-line-number --no-column -e directory -e memory -e '\\' -- .handover.yaml 2>&1)
    case ${folder:='directory: handovers'} in
        'directory: '*[!A-Za-z0-9_/-]* | 'directory: '[Nn][Uu][Ll][Ll] | 'directory: '*//*) ;;
        'directory: '[A-Za-z]*) staged "${folder#directory: }" || exit 0 ;;
    esac

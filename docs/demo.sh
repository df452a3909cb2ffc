#!/bin/sh
# Two days of work in a scratch repository, with the real tool and real hooks. Run it with `make demo`.
set -eu
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
export GIT_CONFIG_GLOBAL=/dev/null GIT_CONFIG_NOSYSTEM=1
cd "$scratch"
git init -q -b main
git config user.name Demo
git config user.email demo@example.com

say() { printf '\n# %s\n' "$*"; }
run() { printf '$ %s\n' "$1"; eval "$1" 2>&1; }

say "Day one. Adopt the tool, and do some work."
run "handover init"
run "git add . && git commit -q -m 'handover: adopt' -m 'So that no thread is lost.' -m 'Thread: none'"
echo 'retries = 1' >auth.py && git add auth.py
run "git commit -q -m 'auth: retry the refresh once' -m 'The provider blips at night.' -m 'Thread: token-refresh'"
run "handover update token-refresh 'Retries once. Still needs the clock-skew case.'"
run "handover open flaky-ci 'Fails one run in ten.' --priority low"
run "handover open release-2 'Notes are drafted.' --after token-refresh"
run "handover new -m 'Day one' --commit"

say "Day two. A new session asks what to work on."
run "handover next"
echo 'skew = 30' >>auth.py && git add auth.py
run "git commit -q -m 'auth: allow for clock skew' -m 'Laptops drift.' -m 'Thread: token-refresh'"

say "Its handover is written by hand, and forgets the flaky test."
first=$(basename handovers/*/*.md .md)
cat >handovers/day-two.md <<EOF
---
follows: [$first]
---
# Day two

## Open threads

- \`release-2\` (after token-refresh): Notes are drafted.

## Closed threads

- \`token-refresh\` ($(date +%Y-%m-%d)): Retries, and allows for skew.
EOF
run "cat handovers/day-two.md"
git add handovers
commit="git commit -q -m 'handover: day two' -m 'The refresh is done.' -m 'Thread: none'"
if run "$commit"; then
    echo "The gate should have refused that commit." >&2
    exit 1
fi

say "Paste the hint, and commit again."
run "handover new"
run "$commit"
run "handover check HEAD"

say "The release no longer waits. Closing a thread takes one command, too."
run "handover close flaky-ci 'Pinned the runner.'"
run "handover next"

say "Any thread's story can be rebuilt."
run "handover thread token-refresh"

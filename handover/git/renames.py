"""What became of files that a commit no longer has."""

import re

from handover.git import process
from handover.git.repository import Repository
from handover.system import portable

# A rename shows only in the whole diff. Each option of the second line undoes a setting that a user may have.
_LOG = (
    *("log", "-z", "--format=", "--name-status", "--full-diff", "-M", "--diff-filter=DR", "--stdin"),
    *("--no-color", "--no-relative", "--no-notes"),
)


def next_names(repository: Repository, tip: str, paths: set[str], after: int) -> dict[str, str]:
    """For those that were last renamed, not deleted. Commits before the time `after` are not read."""
    feed = portable.encoded("".join(f"{line}\n" for line in (tip, "--", *paths) if "\n" not in line))
    try:
        output = process.run_with(repository, process.OFFLINE, *_LOG, f"--max-age={after}", feed=feed)
    except process.GitFailed:  # as at a file that a partial clone lacks
        return {}
    changes = re.findall(r"D\0([^\0]+)\0|R\d+\0([^\0]+)\0([^\0]+)\0", portable.decoded(output))
    last = {deleted or old: new for deleted, old, new in reversed(changes)}
    return {path: last[path] for path in paths if last.get(path)}

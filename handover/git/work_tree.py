"""Where the work tree stands: its branch, what is not committed, and what git is in the middle of."""

import os
import re
from collections.abc import Callable
from typing import NamedTuple

from handover.git import commit_text, process
from handover.git.objects import Objects
from handover.git.refs import BRANCHES
from handover.git.repository import Repository
from handover.system import disk, portable

# Each option after the first three undoes a setting that a user may have.
_STATUS = (
    *("status", "--porcelain=v2", "-z", "--branch", "--show-stash"),
    *("--ahead-behind", "--untracked-files=normal", "--no-renames"),
)
# The first that is there names it: a rebase may itself be in a merge or a cherry-pick.
_OPERATIONS = {
    "rebase-apply/applying": "am",
    "rebase-apply": "rebase",
    "rebase-merge": "rebase",
    "MERGE_HEAD": "merge",
    "CHERRY_PICK_HEAD": "cherry-pick",
    "REVERT_HEAD": "revert",
    "BISECT_LOG": "bisect",
}
# In the order in which they matter.
_CONDITIONS = ("in conflict", "modified", "staged", "deleted", "untracked")


class Distance(NamedTuple):
    """From HEAD to another branch, in commits."""

    branch: str
    ahead: int
    behind: int


class Status(NamedTuple):
    # None where HEAD is detached.
    branch: str | None
    upstream: Distance | None
    # The condition of each path that is not committed.
    files: dict[str, str]
    stashes: int


def status(repository: Repository) -> Callable[[], Status]:
    """Starts git now, and returns the wait for its answer."""
    answer = process.later(repository, *_STATUS)
    return lambda: _read_status(portable.decoded(answer()).split("\0")[:-1])


def _read_status(rows: list[str]) -> Status:
    headers = dict(row[2:].partition(" ")[::2] for row in rows if row[0] == "#")
    files = sorted((_file(row) for row in rows if row[0] != "#"), key=lambda file: _CONDITIONS.index(file[1]))
    counts = [abs(int(number)) for number in headers.get("branch.ab", "").split()]
    return Status(
        branch=None if headers["branch.head"] == "(detached)" else headers["branch.head"],
        upstream=Distance(headers["branch.upstream"], *counts) if counts else None,
        files=dict(files),
        stashes=int(headers.get("stash", 0)),
    )


def _file(row: str) -> tuple[str, str]:
    if row[0] == "?":
        return row[2:], "untracked"
    if row[0] == "u":
        return row.split(" ", 10)[10], "in conflict"
    in_index, on_disk = row[2], row[3]
    condition = "deleted" if "D" in (in_index, on_disk) else "staged" if on_disk == "." else "modified"
    return row.split(" ", 8)[8], condition


def stashes(repository: Repository) -> Callable[[], list[str]]:
    """Starts git now, and returns the wait for each stash's name, day and message, newest first."""
    options = ("-g", "-z", "--no-show-signature", "--format=(%cs): %gs")
    answer = process.later(repository, "log", *options, "refs/stash", "--")
    return lambda: [
        f"stash@{{{n}}} {row}" for n, row in enumerate(commit_text.decoded(answer()).split("\0")[:-1])
    ]


def distance(repository: Repository, branch: str, tip: str) -> Distance:
    counts = process.text(repository, "rev-list", "--left-right", "--count", f"HEAD...{tip}", "--")
    return Distance(branch, *map(int, counts.split()))


def operation(repository: Repository, objects: Objects) -> str | None:
    """The git command that was begun and not finished."""
    for state, name in _OPERATIONS.items():
        # Under reftable, these are no files.
        if repository.has_state(state) or (name in ("cherry-pick", "revert") and objects.commit(state)):
            return name
    return None


def start_of_rebase_or_bisect(git_dir: str) -> tuple[str | None, str | None]:
    """The branch, and the commit, that a rebase or a bisect began on. Either may be unknown."""

    def state(name: str) -> str:
        return portable.decoded(disk.read_if_there(os.path.join(git_dir, name)) or b"").strip()

    for folder in ("rebase-merge", "rebase-apply"):
        if name := state(f"{folder}/head-name"):
            return name.removeprefix(BRANCHES) if name.startswith(BRANCHES) else None, state(
                f"{folder}/orig-head"
            )
    start = state("BISECT_START")
    return (None, start) if re.fullmatch(r"[0-9a-f]{40,64}", start) else (start or None, None)

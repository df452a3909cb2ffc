"""Branches, and what HEAD has been."""

import re
from collections.abc import Callable
from typing import NamedTuple

from handover.git import process
from handover.git.repository import Repository
from handover.system import portable

BRANCHES = "refs/heads/"
# In place of a branch's name, so that git is asked for it only where it matters.
CHECKED_OUT = "HEAD"

_MADE_HERE = ("commit", "cherry-pick", "revert", "am")
_MOVES_AT_FIRST = 50


class Branch(NamedTuple):
    # Without a remote's name, and then with it: `topic` and `origin/topic`.
    name: str
    shown: str
    tip: str

    @property
    def is_local(self) -> bool:
        return self.name == self.shown


def has_remote(repository: Repository) -> bool:
    return bool(process.text(repository, "remote"))


def name_of(repository: Repository, branch: str | None) -> str | None:
    return repository.branch if branch == CHECKED_OUT else branch


def branch_named(repository: Repository, name: str) -> str | None:
    """The branch, here or on a remote, that a revision such as `HEAD` or `origin/main` names."""
    ref = process.maybe(
        repository, "rev-parse", "--symbolic-full-name", "-q", "--verify", "--end-of-options", name
    )
    found = re.fullmatch(r"refs/(?:heads|remotes/[^/]+)/(.+)", ref or "")
    return found[1] if found else None


def branches(repository: Repository, like: str | None = None) -> Callable[[], list[Branch]]:
    """Starts git now, and returns the wait for every branch, those here first. It walks no history.

    With `like`, only those of that name, in any letter case.
    """
    fields = "--format=%(objectname) %(refname) %(symref)"
    wanted = (
        ("--ignore-case", BRANCHES + like, f"refs/remotes/*/{like}") if like else (BRANCHES, "refs/remotes")
    )
    answer = process.later(repository, "for-each-ref", fields, *wanted)
    row = r"(?m)^(\w+) refs/(?:heads/|remotes/([^/ ]+/))([^ ]+) $"
    return lambda: [
        Branch(name, remote + name, tip)
        for tip, remote, name in re.findall(row, portable.decoded(answer()))
        if like is None or name.lower() == like.lower()
    ]


def renames(repository: Repository) -> dict[str, str]:
    """The name that each branch was last given, by the name that it had."""
    moves = _reflog(repository, "--format=%gs", "--grep-reflog=^Branch: renamed ", "--branches", "HEAD")
    found = (re.fullmatch(rf"Branch: renamed {BRANCHES}(\S+) to {BRANCHES}(\S+)", move) for move in moves)
    return {match[1]: match[2] for match in reversed(list(found)) if match}


def former_tips(repository: Repository, names: list[str]) -> set[str]:
    """Every commit that these branches have been at."""
    return set(_reflog(repository, "--format=%H", *(BRANCHES + name for name in names))) if names else set()


def _reflog(place: process.GitFolder, *words: str) -> list[str]:
    """Newest first."""
    rows = process.text(place, "log", "-g", "--ignore-missing", "--no-show-signature", *words, "--")
    return list(filter(None, rows.split("\n")))


def made_here(repository: process.GitFolder, since: int = 0) -> set[str] | None:
    """The commits that this work tree made, as against those that it took in. None if it has no reflog."""
    moves = _moves_of_head(repository, since)
    made, is_aborted = set(), False
    for time, move in moves:
        sha, _, action = move.partition(": ")[0].partition(" ")
        if action.endswith(("(abort)", "(start)")):
            is_aborted = action.endswith("(abort)")
        elif not is_aborted and time >= since and _makes_a_commit(action):
            made.add(sha)
    return made if moves else None


def _moves_of_head(place: process.GitFolder, since: int) -> list[tuple[int, str]]:
    """Newest first, with their times. A reflog can be long, so git is asked for more only as needed."""
    most = _MOVES_AT_FIRST
    while True:
        rows = _reflog(place, f"--max-count={most}", "--date=unix", "--format=%gd %H %gs", "HEAD")
        pairs = (row.removeprefix("HEAD@{").split("} ", 1) for row in rows)
        moves = [(int(time), move) for time, move in pairs]
        if len(moves) < most or moves[-1][0] < since:
            return moves
        most *= 30


def commits_made_in(worktree: str, since: int) -> set[str] | None:
    """Like `made_here`, for any worktree."""
    return made_here(process.Folder(worktree), since)


def _makes_a_commit(action: str) -> bool:
    """A rebase's steps are named in brackets."""
    return action.startswith(_MADE_HERE) or (action.endswith(")") and not action.endswith("(finish)"))

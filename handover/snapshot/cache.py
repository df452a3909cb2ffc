"""Settled history on disk. Each file is true of one commit for ever, so runs at once can't disagree."""

import os
import time
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import fields

from handover.core.state import Commit, Settled
from handover.snapshot import memo

_PREFIX = "settled-"
_KEPT = 6
_ABANDONED_AFTER = 3600
_COMMIT_FIELDS = [field.name for field in fields(Commit)]


def recall(git_dir: str) -> Iterator[tuple[str | None, Settled]]:
    """Each usable file's floor and content, those that settle the most first."""
    for name in sorted(_names(git_dir), reverse=True):
        stored = memo.recall(git_dir, name)
        if isinstance(stored, tuple):
            floor, values = stored
            yield floor, Settled(**values | {"commits": [Commit(*commit) for commit in values["commits"]]})


def keep(git_dir: str, floor: str | None, settled: Settled) -> None:
    commits = [tuple(getattr(commit, name) for name in _COMMIT_FIELDS) for commit in settled.commits]
    name = f"{_PREFIX}{settled.rank:016x}-{settled.tip[:16]}-{(floor or '')[:8]}"
    memo.keep(git_dir, name, (floor, vars(settled) | {"commits": commits}))
    folder = os.path.join(git_dir, memo.FOLDER)
    with suppress(OSError):
        ages = {entry.name: time.time() - entry.stat().st_mtime for entry in os.scandir(folder)}
        surplus = sorted(_names(git_dir), key=lambda name: ages.get(name, 0))[_KEPT:]
        abandoned = [name for name, age in ages.items() if name.endswith(".tmp") and age > _ABANDONED_AFTER]
        for name in surplus + abandoned:
            os.unlink(os.path.join(folder, name))


def _names(git_dir: str) -> list[str]:
    try:
        names = os.listdir(os.path.join(git_dir, memo.FOLDER))
    except OSError:
        return []
    return [name for name in names if name.startswith(_PREFIX) and not name.endswith(".tmp")]


def forget(git_dir: str) -> None:
    for name in _names(git_dir):
        memo.discard(os.path.join(git_dir, memo.FOLDER, name))

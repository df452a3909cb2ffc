"""Checkpoints on disk. Each file is true of one commit for ever, so runs at once can't disagree."""

import os
import time
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import fields

from handover.chain.checkpoint import Checkpoint
from handover.chain.commit import Commit
from handover.snapshot.cache import values

_PREFIX = "checkpoint-"
_KEPT = 6
_ABANDONED_AFTER = 3600
_COMMIT_FIELDS = [field.name for field in fields(Commit)]


def recall(git_dir: str) -> Iterator[tuple[str | None, Checkpoint]]:
    """Each usable file's since_commit and content, the latest first."""
    for name in sorted(_names(git_dir), reverse=True):
        stored = values.recall(git_dir, name)
        if isinstance(stored, tuple):
            since_commit, parts = stored
            yield (
                since_commit,
                Checkpoint(**parts | {"commits": [Commit(*commit) for commit in parts["commits"]]}),
            )


def keep(git_dir: str, since_commit: str | None, checkpoint: Checkpoint) -> None:
    commits = [tuple(getattr(commit, name) for name in _COMMIT_FIELDS) for commit in checkpoint.commits]
    name = f"{_PREFIX}{checkpoint.rank:016x}-{checkpoint.tip[:16]}-{(since_commit or '')[:8]}"
    values.keep(git_dir, name, (since_commit, checkpoint._asdict() | {"commits": commits}))
    folder = os.path.join(git_dir, values.FOLDER)
    with suppress(OSError):
        ages = {entry.name: time.time() - entry.stat().st_mtime for entry in os.scandir(folder)}
        surplus = sorted(_names(git_dir), key=lambda name: ages.get(name, 0))[_KEPT:]
        abandoned = [name for name, age in ages.items() if name.endswith(".tmp") and age > _ABANDONED_AFTER]
        for name in surplus + abandoned:
            os.unlink(os.path.join(folder, name))


def _names(git_dir: str) -> list[str]:
    try:
        names = os.listdir(os.path.join(git_dir, values.FOLDER))
    except OSError:
        return []
    return [name for name in names if name.startswith(_PREFIX) and not name.endswith(".tmp")]


def forget(git_dir: str) -> None:
    for name in _names(git_dir):
        values.discard(os.path.join(git_dir, values.FOLDER, name))

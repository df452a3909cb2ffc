"""Checkpoints on disk. Each file is true of one commit for ever, so runs at once can't disagree."""

import marshal
import os
import time
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import fields
from functools import cache, partial

from handover.chain.checkpoint import Checkpoint
from handover.chain.closing import Request
from handover.chain.commit import Commit
from handover.snapshot.cache import values

_PREFIX = "checkpoint-"
_TIMELINE = "timeline-of-"
_KEPT = 6
_ABANDONED_AFTER = 3600
_COMMIT_FIELDS = [field.name for field in fields(Commit)]


def recall(
    git_dir: str, timeline_at: Callable[[str, str | None], bytes]
) -> Iterator[tuple[str | None, Checkpoint]]:
    """Each usable one with its `since`, the latest first. `timeline_at` rebuilds a timeline that is lost."""

    def timeline(name: str, tip: str, since: str | None) -> bytes:
        found = values.recall(git_dir, _TIMELINE + name)
        if not isinstance(found, bytes):
            values.keep(git_dir, _TIMELINE + name, found := timeline_at(tip, since))
        return found

    for name in sorted(_names(git_dir), reverse=True):
        stored = values.recall(git_dir, name)
        if isinstance(stored, tuple):
            since, parts = stored
            parts["commits"] = [Commit(*commit) for commit in parts["commits"]]
            parts["requests"] = {key: Request(*request) for key, request in parts["requests"].items()}
            parts["follows"] = cache(partial(marshal.loads, parts["follows"]))
            parts["timeline"] = cache(partial(timeline, name, parts["tip"], since))
            yield since, Checkpoint(**parts)


def keep(git_dir: str, since: str | None, checkpoint: Checkpoint) -> None:
    commits = [tuple(getattr(commit, name) for name in _COMMIT_FIELDS) for commit in checkpoint.commits]
    requests = {key: tuple(request) for key, request in checkpoint.requests.items()}
    name = f"{_PREFIX}{checkpoint.rank:016x}-{checkpoint.tip[:16]}-{(since or '')[:8]}"
    values.keep(git_dir, _TIMELINE + name, checkpoint.timeline())
    follows = marshal.dumps(checkpoint.follows())
    plain = {"commits": commits, "requests": requests, "follows": follows, "timeline": None}
    values.keep(git_dir, name, (since, checkpoint._asdict() | plain))
    folder = os.path.join(git_dir, values.FOLDER)
    with suppress(OSError):
        ages = {entry.name: time.time() - entry.stat().st_mtime for entry in os.scandir(folder)}
        _discard(git_dir, sorted(_names(git_dir), key=lambda name: ages.get(name, 0))[_KEPT:])
        _discard(
            git_dir, [name for name, age in ages.items() if name.endswith(".tmp") and age > _ABANDONED_AFTER]
        )


def forget(git_dir: str) -> None:
    _discard(git_dir, _names(git_dir))


def _discard(git_dir: str, names: list[str]) -> None:
    for name in (*names, *(_TIMELINE + name for name in names)):
        values.discard(os.path.join(git_dir, values.FOLDER, name))
    # The first release kept its checkpoints, which can be large, one folder up.
    with suppress(OSError):
        for entry in os.scandir(os.path.dirname(os.path.join(git_dir, values.FOLDER))):
            if entry.name.startswith("settled-"):
                values.discard(entry.path)


def _names(git_dir: str) -> list[str]:
    try:
        names = os.listdir(os.path.join(git_dir, values.FOLDER))
    except OSError:
        return []
    return [name for name in names if name.startswith(_PREFIX) and not name.endswith(".tmp")]

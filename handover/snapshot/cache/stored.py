"""Checkpoints on disk. Each file is true of one commit for ever, so runs at once can't disagree."""

import marshal
import os
import time
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import fields
from functools import cache, partial

from handover.chain.checkpoint import Checkpoint
from handover.chain.closing import CloseRequest
from handover.chain.commit import Commit
from handover.chain.ledger import Ledger
from handover.snapshot.cache import values
from handover.snapshot.cache.checkpoints import ranks_of, timeline_of

_PREFIX = "checkpoint-"
_RANKS = "ranks-of-"
_TIMELINE = "timeline-of-"
_KEPT = 6
_ABANDONED_AFTER = 3600
_COMMIT_FIELDS = [field.name for field in fields(Commit)]


def recall(
    git_dir: str, whole_ledger_at: Callable[[str, str | None], Ledger]
) -> Iterator[tuple[str | None, Checkpoint]]:
    """Each usable one with its `since`, the latest first. `whole_ledger_at` makes up for a missing part."""

    def rebuilt(part_of: Callable[[Ledger], bytes], tip: str, since: str | None) -> Callable[[], bytes]:
        return lambda: part_of(whole_ledger_at(tip, since))

    for name in sorted(_names(git_dir), reverse=True):
        stored = values.load(git_dir, name)
        if isinstance(stored, tuple):
            since, parts = stored
            parts["commits"] = [Commit(*commit) for commit in parts["commits"]]
            parts["requests"] = {key: CloseRequest(*request) for key, request in parts["requests"].items()}
            parts["follows"] = cache(partial(marshal.loads, parts["follows"]))
            parts["ranks"] = _part(git_dir, _RANKS + name, rebuilt(ranks_of, parts["tip"], since))
            parts["timeline"] = _part(git_dir, _TIMELINE + name, rebuilt(timeline_of, parts["tip"], since))
            yield since, Checkpoint(**parts)


def keep(git_dir: str, since: str | None, checkpoint: Checkpoint) -> Checkpoint:
    """The result stands for `checkpoint`, and stores its timeline if a story asks for that."""
    name = f"{_PREFIX}{checkpoint.rank:016x}-{checkpoint.tip[:16]}-{(since or '')[:8]}"
    kept = checkpoint._replace(
        ranks=_part(git_dir, _RANKS + name, checkpoint.ranks),
        timeline=_part(git_dir, _TIMELINE + name, checkpoint.timeline),
    )
    kept.ranks()
    # Where stories are read, extending the last timeline now spares the next one the whole history.
    if _names(git_dir, _TIMELINE):
        kept.timeline()
    plain = {
        "commits": [tuple(getattr(commit, field) for field in _COMMIT_FIELDS) for commit in kept.commits],
        "requests": {key: tuple(request) for key, request in kept.requests.items()},
        "follows": marshal.dumps(kept.follows()),
        "ranks": None,
        "timeline": None,
    }
    values.save(git_dir, name, (since, kept._asdict() | plain))
    _prune(git_dir)
    return kept


def _part(git_dir: str, name: str, build: Callable[[], bytes]) -> Callable[[], bytes]:
    """One with a file of its own, which is read, or else built and written, when it is first asked for."""

    @cache
    def part() -> bytes:
        found = values.load(git_dir, name)
        if not isinstance(found, bytes):
            values.save(git_dir, name, found := build())
        return found

    return part


def _prune(git_dir: str) -> None:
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
    for name in (prefix + name for name in names for prefix in ("", _RANKS, _TIMELINE)):
        values.discard(os.path.join(git_dir, values.FOLDER, name))


def _names(git_dir: str, prefix: str = _PREFIX) -> list[str]:
    try:
        names = os.listdir(os.path.join(git_dir, values.FOLDER))
    except OSError:
        return []
    return [name for name in names if name.startswith(prefix) and not name.endswith(".tmp")]

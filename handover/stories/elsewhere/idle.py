"""Threads that only an idle, unmerged branch knows, which nobody on the default branch would see."""

import time
from collections.abc import Set
from typing import NamedTuple

from handover.base import shell
from handover.base.results import Key
from handover.base.text import count
from handover.chain.activity import DAY
from handover.chain.commit import UNCOMMITTED
from handover.snapshot.reader import Reader
from handover.stories.elsewhere.work import Elsewhere

_SHOWN = 5


class IdleThread(NamedTuple):
    key: Key
    # Of the idle branches that know it, the one that was worked on last.
    branch: str
    idle_days: int


def on_idle_branches(reader: Reader, elsewhere: Elsewhere, known: Set[str]) -> list[IdleThread]:
    """The most recently abandoned first."""
    works = [work for work in elsewhere.everything if work.key not in known and work.shas[0] != UNCOMMITTED]
    # An old `origin/topic` is not idle while work goes on in `topic`.
    active = {work.place.name for work in works if not work.place.is_stale}
    idle = sorted(
        (work for work in works if work.place.name not in active), key=lambda w: (-w.place.time, w.key)
    )
    repository = reader.repository
    if not idle or repository.branch != reader.default_branch.name:
        return []
    now = int(time.time())
    latest = {work.key: work for work in reversed(idle)}
    return [IdleThread(w.key, w.branch, (now - w.place.time) // DAY) for w in idle if latest[w.key] is w]


def remarks(threads: list[IdleThread]) -> list[str]:
    lines = [
        f"`{key}` is only on {branch}, idle for {count(days, 'day')}: merge it, or run "
        + shell.command("handover", "new", "--open", f"{key}=Begun on {branch}.")
        for key, branch, days in threads[:_SHOWN]
    ]
    if len(threads) > _SHOWN:
        lines.append(f"and {len(threads) - _SHOWN} more on idle branches: handover threads --branches")
    return lines

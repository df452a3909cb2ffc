"""Threads that only an idle, unmerged branch knows, which nobody on the default branch would see."""

import time
from collections.abc import Callable, Set
from typing import NamedTuple

from handover.base import shell
from handover.base.errors import CannotJudge
from handover.base.results import Key
from handover.base.text import count
from handover.chain.activity import DAY
from handover.git import refs
from handover.snapshot import history
from handover.snapshot.cache import values
from handover.snapshot.reader import Reader

_SHOWN = 5
# As many ids as fit on a command line, on any system.
_MOST_TIPS_NAMED = 400
_CACHE = "unmerged"


class Unmerged(NamedTuple):
    key: Key
    # Of the idle branches that know it, the one that was worked on last.
    branch: str
    idle_days: int


def start_looking(reader: Reader) -> Callable[[Set[str]], list[Unmerged]]:
    """Git lists the branches beside the caller's work. Call the result with the keys that are known here."""
    listing = refs.branches(reader.repository)

    def finish(known: Set[str]) -> list[Unmerged]:
        try:
            return _unmerged(reader, listing(), known)
        except CannotJudge:  # damage to another branch must not stop work on this one
            return []

    return finish


def remarks(threads: list[Unmerged]) -> list[str]:
    lines = [
        f"`{key}` is only on {branch}, idle for {count(days, 'day')}: merge it, or run "
        + shell.command("handover", "new", "--open", f"{key}=Begun on {branch}.")
        for key, branch, days in threads[:_SHOWN]
    ]
    if len(threads) > _SHOWN:
        lines.append(f"and {len(threads) - _SHOWN} more on idle branches: handover threads --branches")
    return lines


def _unmerged(reader: Reader, branches: list[refs.Branch], known: Set[str]) -> list[Unmerged]:
    """The most recently abandoned first."""
    repository, now = reader.repository, int(time.time())
    idle_since = now - reader.config.stale_after_days * DAY
    idle = [branch for branch in branches if branch.time <= idle_since and branch.tip not in reader.parents]
    if not idle or not reader.parents:
        return []
    default = refs.default_branch(repository, reader.config.default_branch)
    if repository.branch != default:
        return []
    # An old `origin/topic` is not idle while work goes on in `topic`.
    active = {branch.name for branch in branches if branch.time > idle_since} - {default}
    idle = [branch for branch in idle if branch.name not in active]
    keys = _keys_by_tip(reader, {branch.tip for branch in idle}, known)
    found: dict[str, Unmerged] = {}
    for branch in sorted(idle, key=lambda branch: -branch.time):
        for key in keys[branch.tip]:
            if key not in known and key not in found:
                found[key] = Unmerged(key, branch.shown, (now - branch.time) // DAY)
    return list(found.values())


def _keys_by_tip(reader: Reader, tips: set[str], known: Set[str]) -> dict[str, list[str]]:
    """For each tip, at least the keys that it knows beyond `known`."""
    repository = reader.repository
    keys: dict[str, list[str]] = {}
    # What a tip knows never changes, but the keys that were left out must still be known here.
    if isinstance(stored := values.recall(repository.git_dir, _CACHE), tuple):
        left_out, boundary, cached = stored
        keys = cached if left_out <= known and boundary == repository.shallow_boundary else {}
    if unread := tips - keys.keys():
        keys = {tip: keys[tip] for tip in tips - unread} | _read(reader, unread, known)
        values.keep(repository.git_dir, _CACHE, (set(known), repository.shallow_boundary, keys))
    return keys


def _read(reader: Reader, tips: set[str], known: Set[str]) -> dict[str, list[str]]:
    """One walk for all the tips. A key stays known once it is named, so no tip needs a ledger."""
    named = list(tips) if len(tips) <= _MOST_TIPS_NAMED else ["--branches", "--remotes"]
    revisions = [*named, *(f"^{sha}" for sha in reader.parents)]
    commits, _ = history.read_commits(reader.repository, reader.store, revisions, reader.config, tuple)
    reader.store.prefetch(blob for commit in commits for _, blob in commit.changed_handovers)
    knows: dict[str, set[str]] = {}
    for commit in commits:
        listed = (reader.store[blob].entries for _, blob in commit.changed_handovers)
        own = {key for keys in (commit.keys, *listed) for key in keys if key not in known}
        first, *others = [knows.get(parent, set()) for parent in commit.parents] or [set()]
        knows[commit.sha] = first if own <= first and not others else first.union(own, *others)
    return {tip: sorted(knows.get(tip, ())) for tip in tips}

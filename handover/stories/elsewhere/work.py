"""The work that was found elsewhere, and which of it the views show."""

from collections.abc import Sequence
from functools import cached_property
from typing import NamedTuple

from handover.base import shell
from handover.base.errors import Refused
from handover.base.findings import Finding
from handover.base.results import Inline, Key, TextOnly
from handover.base.text import ago, count, one_line
from handover.chain.threads import CLOSED, State
from handover.chain.view import View
from handover.document.abridging import abridged, lines_of
from handover.document.items import ItemTexts, plain_name
from handover.document.next_step import step_of
from handover.logbook.orphans import Orphan


class Checkout(NamedTuple):
    """A branch, or the commit at which a worktree is detached."""

    # Without a remote's name, and then with it.
    name: str
    shown: str
    tip: str
    # When it was last committed to or typed in.
    time: int
    worktree: str | None
    is_stale: bool
    # Whether a branch of that name is here too, or this is one.
    has_local: bool
    # Whether git still counts that branch as checked out, in a worktree that was deleted without git.
    is_deserted: bool = False

    @property
    def is_remote(self) -> bool:
        return self.name != self.shown


class Work(NamedTuple):
    """On one thread, in one place. The state, the text and the owner are the thread's own there."""

    branch: str
    worktree: str | None
    author: str
    date: str
    # How many commits there name it.
    commits: int
    state: State
    text: str
    owner: str | None
    key: TextOnly[str]
    place: TextOnly[Checkout]
    time: TextOnly[int]
    is_own: TextOnly[bool]
    # The commits that did it, oldest first.
    shas: TextOnly[tuple[str, ...]]
    # The last commit's subject, if that is newer than the text; and whether that commit asks to close it.
    subject: TextOnly[str]
    is_closing: TextOnly[bool]
    items: TextOnly[ItemTexts]

    def has_other_owner_than(self, owner: str) -> bool:
        """Agents share one git identity, so even the user's own branch may hold another's claim."""
        is_live = self.state != CLOSED and not self.place.is_stale
        return is_live and plain_name(self.owner or owner) != plain_name(owner)

    @property
    def holds(self) -> bool:
        return not self.place.is_stale and bool(self.worktree or not self.is_own)

    @property
    def where(self) -> str:
        return f"in progress in {self.worktree}" if self.worktree else f"on {self.branch}"

    @property
    def told(self) -> str:
        facts = [
            f"{self.where}, on {self.branch}" if self.worktree else self.where,
            f"by {self.author}" if self.author else "",
            count(self.commits, "commit") if self.commits else "",
            ago(self.time),
        ]
        return ", ".join(filter(None, facts))

    def line(self, limit: int, here: str = "") -> str:
        """Where it is, whose it is and how it stands there, with `limit` for each text.

        What the text `here` says too is left out.
        """
        shared = set(lines_of(here))
        lines = [line for line in lines_of(self.text) if line not in shared]
        step = None if step_of(self.text) == step_of(here) else step_of(self.text)
        items = "".join(f", {item}" for item in self.items)
        last = f"last commit `{one_line(self.subject, limit)}`"
        text = last if self.subject else abridged(lines, limit)
        state = "closing" if self.is_closing else self.state
        said = f"{self.told}; {state} there{items}" + (f": {text}" if limit and text else "")
        said += f" Next: {one_line(step, limit)}" if step and limit and not self.subject else ""
        return said if self.holds else f"{said} (to continue: {self.way_there})"

    @property
    def way_there(self) -> str:
        place = self.place
        if place.worktree:
            return shell.command("cd", place.worktree)
        if not place.has_local:
            return shell.command("git", "switch", "--track", place.shown)
        # Pruning would do too, but it loses the index of a worktree that was only moved.
        regardless = ["--ignore-other-worktrees"] if place.is_deserted else []
        switch = shell.command("git", "switch", *regardless, place.name)
        return (
            shell.chained(switch, shell.command("git", "merge", place.shown)) if place.is_remote else switch
        )


class KeyedWork(NamedTuple):
    key: Key
    work: Inline[Work]
    # Only where several projects are shown.
    project: str | None = None


class Elsewhere:
    def __init__(
        self,
        view: View,
        everything: list[Work],
        closed_ahead: dict[str, str] | None = None,
        orphans: Sequence[Orphan] = (),
        warnings: Sequence[Finding] = (),
        *,
        stale_keys: bool = False,
    ) -> None:
        self._view, self._shows_stale_remotes = view, stale_keys
        # Once for each place that has it, stale or not.
        self.everything = everything
        # The default branch, by each key that it has closed since HEAD left it.
        self.closed_ahead = closed_ahead or {}
        # The latest first.
        self.orphans = list(reversed(orphans))
        # Of the records and the branches that could not be read.
        self.warnings = list(warnings)

    def of(self, key: str) -> list[Work]:
        """The latest first. What several branches share is told once."""
        works = self._by_key.get(key, [])
        if len(works) < 2:
            return works
        kept: list[Work] = []
        for work in sorted(works, key=_directness):
            if work.worktree or not any(_has_it_too(other, work) for other in kept):
                kept.append(work)
        return sorted(kept, key=lambda work: -work.time)

    def refuse_if_there(self, key: str) -> None:
        """For a change to a key that is unknown here."""
        if works := self.of(key):
            cause = f"`{key}` is only {works[0].told}"
            raise Refused(Finding("unknown-key", cause, works[0].way_there, key=key))

    @cached_property
    def only_there(self) -> list[KeyedWork]:
        """That on threads which are unknown or closed here, the latest first."""
        view = self._view
        keys = (key for key in self._by_key if key not in view.open and key not in view.pending)
        return sorted(
            (KeyedWork(key, w) for key in keys for w in self.of(key)), key=lambda one: -one.work.time
        )

    @cached_property
    def _by_key(self) -> dict[str, list[Work]]:
        found: dict[str, list[Work]] = {}
        for work in self.everything:
            if self._shows_stale_remotes or not (work.place.is_stale and work.place.is_remote):
                found.setdefault(work.key, []).append(work)
        return found


def _directness(work: Work) -> tuple[object, ...]:
    """The place that has all of the work, and least on top of it, comes first."""
    place = work.place
    return not work.worktree, -len(work.shas), place.is_remote, work.shas[-1] != place.tip, place.time


def _has_it_too(one: Work, other: Work) -> bool:
    """A remote's branch may still have the commits that were rebased here."""
    is_same = (one.place.name, one.author) == (other.place.name, other.author)
    return other.shas[-1] in one.shas or (is_same and one.time >= other.time)

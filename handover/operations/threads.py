"""`handover threads`."""

from collections.abc import Collection
from typing import NamedTuple

from handover.base.keys import is_matched
from handover.base.results import Inline, TextOnly
from handover.chain.commit import UNCOMMITTED
from handover.chain.threads import CLOSED
from handover.chain.view import View
from handover.git import refs
from handover.snapshot.reader import Reader, open_project
from handover.stories import selection
from handover.stories.elsewhere import survey
from handover.stories.elsewhere.work import Elsewhere
from handover.stories.gather import Counts, gather
from handover.stories.summary import Summary


class Row(NamedTuple):
    thread: Inline[Summary]
    counts: Inline[Counts]
    # The branches and worktrees that know it, if this one doesn't.
    places: list[str] | None = None


class Threads(NamedTuple):
    threads: list[Row]
    any_known: TextOnly[bool]
    # How many closed threads changed the path too, and are not listed.
    closed_too: TextOnly[int] = 0


def threads(
    *,
    everything: bool = False,
    only: Collection[str] = (),
    touching: str | None = None,
    branches: bool = False,
    owner: str | None = None,
    match: str | None = None,
) -> Threads:
    """`only` has any of closed, stale and overdue."""
    with open_project() as reader:
        view, elsewhere = survey(reader, stale_keys=branches)
        closed_too = 0
        if branches:
            rows = _known_only_elsewhere(reader, view, elsewhere, match)
        else:
            has_closed = everything or CLOSED in only
            keys = view.every_key() if has_closed or touching is not None else [*view.open, *view.pending]
            keys = [key for key in keys if is_matched(key, match)]
            stories = gather(reader, view, keys, elsewhere, with_messages=False)
            if touching is not None:
                stories = selection.touching(reader, view, stories, touching)
            rows = [
                Row(one.thread, one.counts) for one in stories if has_closed or one.thread.state != CLOSED
            ]
            closed_too = len(stories) - len(rows)
        rows = [row for row in rows if owner is None or row.thread.items.is_owned_by(owner)]
        return Threads(
            [row for row in rows if not only or _is_any(row.thread, only)], bool(view.known), closed_too
        )


def _is_any(thread: Summary, only: Collection[str]) -> bool:
    marks = {CLOSED: thread.state == CLOSED, "stale": thread.stale, "overdue": thread.overdue}
    return any(marks[name] for name in only)


def _known_only_elsewhere(reader: Reader, here: View, elsewhere: Elsewhere, match: str | None) -> list[Row]:
    places: dict[str, list[str]] = {}
    rows = []
    for (tip, worktree), (names, keys) in _sources(reader, here, elsewhere).items():
        with selection.state_at(reader, tip, worktree, elsewhere.everything) as (other, view):
            known = sorted(
                key for key in keys or view.known - here.known if view.state(key) and is_matched(key, match)
            )
            fresh = [key for key in known if key not in places]
            for key in known:
                places.setdefault(key, []).extend(names)
            stories = gather(other, view, fresh, with_messages=False) if fresh else []
            rows += [Row(thread, counts, places[thread.key]) for thread, counts, _ in stories]
    return rows


def _sources(
    reader: Reader, here: View, elsewhere: Elsewhere
) -> dict[tuple[str, str | None], tuple[list[str], set[str]]]:
    """By tip and worktree, each place's names and keys. The default branch's are left to its view."""
    default = reader.default_branch.name
    sources: dict[tuple[str, str | None], tuple[list[str], set[str]]] = {}
    for branch in refs.branches(reader.repository, like=default)():
        if branch.tip not in reader.parents:
            sources.setdefault((branch.tip, None), ([], set()))[0].append(branch.shown)
    works = [work for work in elsewhere.everything if work.key not in here.known]
    committed = [
        (work, None)
        for work in works
        if not work.worktree or (work.shas[0] != UNCOMMITTED and work.branch != work.place.tip[:12])
    ]
    for work, worktree in [*committed, *((work, work.worktree) for work in works if work.worktree)]:
        names, keys = sources.setdefault((work.place.tip, worktree), ([], set()))
        names += [] if (worktree or work.branch) in names else [worktree or work.branch]
        keys.add(work.key)
    return sources

"""`handover next`."""

from typing import Annotated, NamedTuple

from handover.base.findings import Finding
from handover.base.keys import is_matched
from handover.base.results import Inline, Schema, TextOnly
from handover.chain.waits import all_awaited
from handover.logbook.orphans import Orphan
from handover.operations.lookup import find_key
from handover.snapshot.reader import open_project
from handover.stories.agenda import agenda
from handover.stories.elsewhere import survey
from handover.stories.elsewhere.work import KeyedWork
from handover.stories.summary import REASONS, Summary


class HeldThread(NamedTuple):
    thread: Inline[Summary]
    why: Annotated[str, Schema(enum=REASONS)]


class Progress(NamedTuple):
    done: int
    total: int


class Next(NamedTuple):
    ready: list[Summary]
    held: list[HeldThread]
    # The work on threads that are unknown or closed here.
    elsewhere: list[KeyedWork]
    # What deleted branches and removed worktrees left.
    orphaned: list[Orphan]
    findings: list[Finding]
    # With a goal, of all that it waits for.
    progress: Progress | None
    # How many rows the limit cut.
    cut: TextOnly[int]


def next_threads(
    owner: str | None = None, *, goal: str | None = None, match: str | None = None, limit: int | None = None
) -> Next:
    """With a `goal`, only what that thread waits for, directly or not. `limit` holds for each list."""
    with open_project() as reader:
        view, works = survey(reader)
        awaited = None if goal is None else all_awaited(find_key(view, goal), view.awaited_entry_of)
        lists = agenda(view, works, owner)

    def is_wanted(key: str) -> bool:
        return (awaited is None or key in awaited) and is_matched(key, match)

    ready = [thread for thread in lists.ready if is_wanted(thread.key)]
    held = [
        HeldThread(thread, thread.hold.why) for thread in lists.held if thread.hold and is_wanted(thread.key)
    ]
    elsewhere = [one for one in lists.elsewhere if is_wanted(one.key)]
    progress = None if awaited is None else Progress(sum(awaited.values()), len(awaited))
    orphaned = [one for one in works.orphans if is_wanted(one.key)]
    cut = sum(len(rows[limit:]) for rows in (ready, held, elsewhere, orphaned)) if limit else 0
    return Next(
        ready[:limit], held[:limit], elsewhere[:limit], orphaned[:limit], works.warnings, progress, cut
    )

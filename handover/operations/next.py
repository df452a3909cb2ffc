"""`handover next`."""

from typing import Annotated, NamedTuple

from handover.base.findings import Finding
from handover.base.keys import is_matched
from handover.base.results import Inline, Schema, TextOnly
from handover.chain.waits import all_awaited
from handover.logbook.orphans import Orphan
from handover.operations.lookup import find_key
from handover.snapshot.reader import Reader, open_project
from handover.stories.agenda import agenda, best_first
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
        return _limited(_next_in(reader, owner, goal, match), limit)


def next_in_all_projects(
    owner: str | None = None, *, match: str | None = None, limit: int | None = None
) -> Next:
    from handover.operations.projects import ask_every_project

    answers, warnings = ask_every_project(lambda reader: _next_in(reader, owner, None, match))
    every = Next([], [], [], [], warnings, None, 0)
    for name, one in answers.items():
        every.ready.extend(thread._replace(project=name) for thread in one.ready)
        every.held.extend(HeldThread(thread._replace(project=name), why) for thread, why in one.held)
        every.elsewhere.extend(work._replace(project=name) for work in one.elsewhere)
        every.orphaned.extend(orphan._replace(project=name) for orphan in one.orphaned)
        every.findings.extend(one.findings)
    every.ready.sort(key=best_first)
    every.held.sort(key=lambda one: best_first(one.thread))
    every.elsewhere.sort(key=lambda one: -one.work.time)
    every.orphaned.sort(key=lambda one: -one.time)
    return _limited(every, limit)


def _next_in(reader: Reader, owner: str | None, goal: str | None, match: str | None) -> Next:
    view, works = survey(reader)
    awaited = None if goal is None else all_awaited(find_key(view, goal), view.awaited_entry_of)
    lists = agenda(view, works, owner)

    def is_wanted(key: str) -> bool:
        return (awaited is None or key in awaited) and is_matched(key, match)

    return Next(
        [thread for thread in lists.ready if is_wanted(thread.key)],
        [HeldThread(one, one.hold.why) for one in lists.held if one.hold and is_wanted(one.key)],
        [one for one in lists.elsewhere if is_wanted(one.key)],
        [one for one in works.orphans if is_wanted(one.key)],
        works.warnings,
        None if awaited is None else Progress(sum(awaited.values()), len(awaited)),
        0,
    )


def _limited(result: Next, limit: int | None) -> Next:
    ready, held, elsewhere, orphaned, findings, progress, _ = result
    cut = sum(len(rows[limit:]) for rows in (ready, held, elsewhere, orphaned)) if limit else 0
    return Next(ready[:limit], held[:limit], elsewhere[:limit], orphaned[:limit], findings, progress, cut)

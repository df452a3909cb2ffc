"""`handover thread`. Not by way of the graph: importing networkx would take longer than all the rest."""

from typing import NamedTuple

from handover.base.results import Inline, Key, TextOnly
from handover.chain.timeline import COMMIT
from handover.chain.view import View
from handover.git.line_counts import lines_changed
from handover.logbook.lookup import Lookup
from handover.logbook.orphans import Orphan
from handover.logbook.upcoming import Upcoming
from handover.operations.lookup import find_handover, find_key
from handover.snapshot.reader import Reader, open_project
from handover.stories import selection
from handover.stories.elsewhere import look_elsewhere
from handover.stories.elsewhere.work import Elsewhere
from handover.stories.gather import gather
from handover.stories.leftovers import Leftover, as_it_was_left, leftovers
from handover.stories.summary import Summary
from handover.stories.telling import StoryEvent


class ChangedFile(NamedTuple):
    path: str
    added: int
    removed: int


class NamedIn(NamedTuple):
    path: str
    description: str
    # Present for a private note.
    caution: str | None


class Thread(NamedTuple):
    summary: Inline[Summary]
    # The threads that it was ever folded into, and those that were folded into it.
    folded_into: list[Key]
    folded_from: list[Key]
    events: list[StoryEvent]
    notes: list[NamedIn]
    files: list[ChangedFile]
    commits_unread: int
    # What deleted branches and removed worktrees left of it, until a handover takes that in.
    orphaned: list[Orphan]
    # What was typed in this clone, and is in none of the events.
    logbook: list[Leftover]
    # Where the story is from, if the thread is unknown here.
    place: TextOnly[str | None] = None


def thread(key: str, between: tuple[str, str] | None = None) -> Thread:
    with open_project() as reader:
        upcoming, wanted = Upcoming(reader, stale_keys=True), key.strip().lower()
        elsewhere = look_elsewhere(reader, upcoming, view := upcoming.view)
        works = elsewhere.of(wanted) or [work for work in elsewhere.everything if work.key == wanted]
        records = Lookup(reader.repository, upcoming.book).about(wanted)
        orphans = [orphan for orphan in elsewhere.orphans if orphan.key == wanted]
        if view.state(wanted) or not (works or orphans or records):
            told = _told(reader, view, find_key(view, key), elsewhere, between)
        elif works:
            with selection.state_at(reader, works[0].place.tip, works[0].worktree, works) as (other, there):
                told = _told(other, there, find_key(there, key), elsewhere, between)._replace(
                    place=works[0].where
                )
        else:
            there = as_it_was_left(view, wanted, orphans, records)
            told = _told(reader, there, wanted, elsewhere, between)._replace(
                events=[], place="in the logbook"
            )
        return told._replace(
            orphaned=orphans, logbook=[] if between else list(leftovers(view, told.events, records))
        )


def _told(
    reader: Reader, view: View, key: str, elsewhere: Elsewhere, between: tuple[str, str] | None
) -> Thread:
    [(summary, _, events)] = gather(reader, view, [key], elsewhere)
    if between:
        events = selection.between(reader, view, events, *(find_handover(view, part) for part in between))
    shas = (event["commit"] for event in events if event["kind"] == COMMIT)
    totals, unread = lines_changed(reader.code.repository, shas)
    files = [ChangedFile(path, *lines) for path, lines in totals.items() if not view.config.is_handover(path)]
    files.sort(key=lambda file: (-file.added - file.removed, file.path))
    return Thread(
        summary,
        sorted(into for folded, into in view.folds if folded == key),
        sorted(folded for folded, into in view.folds if into == key),
        events,
        _notes_naming(reader, key),
        files,
        unread,
        [],
        [],
    )


def _notes_naming(reader: Reader, key: str) -> list[NamedIn]:
    if not (reader.config.memory and reader.repository.has_work_tree):
        return []
    from handover.notes.notebook import Notebook

    return [
        NamedIn(one.shown, one.note.description, one.store.caution)
        for one in Notebook(reader).notes()
        if key in one.note.threads
    ]

"""`handover note search`."""

from typing import NamedTuple

from handover.base.results import TextOnly
from handover.base.text import tidy
from handover.logbook.upcoming import current
from handover.notes import search as ranked
from handover.notes.notebook import opened
from handover.search import history


class NotesFound(NamedTuple):
    results: list[ranked.Hit]
    # A line for each file that could not be read.
    unread: TextOnly[list[str]]


def search(query: str, *, limit: int = 10, everything: bool = False) -> NotesFound:
    with opened() as book:
        notes, unread = ranked.search(book, tidy(query), limit, everything=everything)
        view = current(book.reader)
        handovers = [
            ranked.Hit(view.handovers.paths[name], "handover", title, snippet, closeness)
            for name, title, snippet, closeness in history.in_handovers(book.reader, view, tidy(query), limit)
        ]
        # Handovers repeat each other, so among equals a note comes first.
        return NotesFound(sorted(notes + handovers, key=lambda hit: hit.closeness)[:limit], unread)

"""`handover log` and `handover show`."""

from typing import NamedTuple

from handover.base.errors import Malformed
from handover.base.results import Date, Inline, Key, TextOnly
from handover.base.text import decode
from handover.chain.view import View
from handover.document.entry import as_text
from handover.document.items import Items, known_in
from handover.document.next_step import step_of
from handover.document.reading import Document
from handover.logbook.upcoming import current
from handover.operations.lookup import find_handover
from handover.snapshot.reader import Reader


class Handover(NamedTuple):
    id: str
    path: str
    title: str
    follows: tuple[str, ...]
    date: str | None
    author: str | None
    base: str | None
    session: str | None
    document: TextOnly[Document]


class Log(NamedTuple):
    heads: list[str]
    handovers: list[Handover]


class OpenEntry(NamedTuple):
    key: Key
    text: str
    items: Inline[Items]
    next: str | None


class ClosingEntry(NamedTuple):
    key: Key
    date: Date
    text: str
    # The open text that the entry keeps, if it does.
    about: str | None


class Shown(NamedTuple):
    handover: Inline[Handover]
    open: list[OpenEntry]
    closed: list[ClosingEntry]
    markdown: str


def log() -> Log:
    """Newest first."""
    with Reader() as reader:
        view = current(reader)
        names = view.handovers.chain.order[::-1]
        view.handovers.load(names)
        return Log(view.heads, [_handover(view, name) for name in names])


def show(part: str | None = None, *, even_if_faulty: bool = False) -> Shown:
    """The head, or the handover whose id has `part` in it. A faulty one may lack entries."""
    with Reader() as reader:
        view = current(reader)
        handover = _handover(view, find_handover(view, part))
        try:
            markdown = decode(reader.store.bytes_of(view.handovers.blob(handover.id)))
            if handover.document.faults and not even_if_faulty:
                raise handover.document.faults[0]
        except Malformed as fault:
            raise fault.in_file(handover.path) from None
    entries = handover.document.entries.values()
    return Shown(
        handover,
        [
            OpenEntry(entry.key, entry.text, known_in(entry.items, view.state), step_of(entry.text))
            for entry in entries
            if entry.is_open
        ],
        [
            ClosingEntry(entry.key, entry.closed_on, entry.text, entry.was and as_text(entry.was))
            for entry in entries
            if entry.closed_on
        ],
        markdown,
    )


def _handover(view: View, name: str) -> Handover:
    document, path = view.handovers[name], view.handovers.paths[name]
    front = document.front
    return Handover(
        name,
        path,
        document.title,
        front.follows,
        front.date,
        front.author,
        front.base,
        front.session,
        document,
    )

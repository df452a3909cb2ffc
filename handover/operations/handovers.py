"""`handover log` and `handover show`."""

from typing import NamedTuple

from handover.base.config import handover_id
from handover.base.errors import Malformed
from handover.base.results import Date, Inline, Key, TextOnly
from handover.base.text import decode
from handover.document.entry import as_text
from handover.document.items import Items, known_in
from handover.document.lessons import Lesson, lessons_in
from handover.document.next_step import step_of
from handover.document.reading import Document, read_document
from handover.logbook.lookup import HANDOVER, Lookup
from handover.logbook.records import HandoverRecord
from handover.logbook.upcoming import Upcoming, current
from handover.operations.lookup import find_handover
from handover.snapshot.reader import Reader, open_project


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
    lessons: list[Lesson]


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
    with open_project() as reader:
        view = current(reader)
        names = view.handovers.chain.order[::-1]
        view.handovers.load(names)
        return Log(
            view.heads, [_handover(reader, view.handovers.paths[one], view.handovers[one]) for one in names]
        )


def show(part: str | None = None, *, even_if_faulty: bool = False) -> Shown:
    """The head, or the handover whose id has `part` in it. A faulty one may lack entries."""
    with open_project() as reader:
        upcoming = Upcoming(reader)
        view = upcoming.view
        if written := _only_in_logbook(reader, upcoming, part):
            markdown = written.markdown
            handover = _handover(reader, written.path, read_document(markdown.encode()))
        else:
            name = find_handover(view, part)
            handover = _handover(reader, view.handovers.paths[name], view.handovers[name])
            try:
                markdown = decode(reader.store.bytes_of(view.handovers.blob(name)))
                if handover.document.faults and not even_if_faulty:
                    raise handover.document.faults[0]
            except Malformed as fault:
                raise fault.in_file(handover.path) from None
    entries = handover.document.entries.values()
    return Shown(
        handover,
        [
            OpenEntry(
                entry.key,
                entry.text,
                known_in(entry.items, view.state),
                step_of(entry.text),
                lessons_in(entry.text),
            )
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


def _only_in_logbook(reader: Reader, upcoming: Upcoming, name: str | None) -> HandoverRecord | None:
    """By the whole id, as `search` prints it."""
    if name is None or any(name.lower() in other.lower() for other in upcoming.view.handovers.paths):
        return None
    records = Lookup(reader.repository, upcoming.book).about(HANDOVER + name)
    return next((one for one in reversed(records) if isinstance(one, HandoverRecord) and one.markdown), None)


def _handover(reader: Reader, path: str, document: Document) -> Handover:
    front = document.front
    return Handover(
        handover_id(path),
        reader.repository.shown(path),
        document.title,
        front.follows,
        front.date,
        front.author,
        front.base,
        front.session,
        document,
    )

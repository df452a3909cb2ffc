"""`handover thread`. Not by way of the graph: importing networkx would take longer than all the rest."""

from typing import NamedTuple

from handover.base.results import CommitId, Inline, Key
from handover.chain.ledger import State
from handover.chain.timeline import COMMIT
from handover.document.items import Items
from handover.git.line_counts import lines_changed
from handover.operations.lookup import find_handover, find_key
from handover.snapshot.reader import Reader
from handover.stories import selection
from handover.stories.gather import gather
from handover.stories.telling import Event


class ChangedFile(NamedTuple):
    path: str
    added: int
    removed: int


class NamedIn(NamedTuple):
    path: str
    description: str


class Thread(NamedTuple):
    key: Key
    state: State
    closing: CommitId | None
    # A closed thread's last open text.
    about: str | None
    items: Inline[Items]
    unwritten: bool
    # The threads that it was ever folded into, and those that were folded into it.
    folded_into: list[Key]
    folded_from: list[Key]
    events: list[Event]
    notes: list[NamedIn]
    files: list[ChangedFile]
    commits_unread: int


def thread(key: str, between: tuple[str, str] | None = None) -> Thread:
    with Reader() as reader:
        ledger = reader.current()
        [(summary, events)] = gather(reader, ledger, [find_key(ledger, key)])
        if between:
            events = selection.between(
                reader, ledger, events, *(find_handover(ledger, part) for part in between)
            )
        totals, unread = lines_changed(
            reader.repository, (e["commit"] for e in events if e["kind"] == COMMIT)
        )
        notes = _notes_naming(reader, summary.key)
    files = [
        ChangedFile(path, *lines) for path, lines in totals.items() if not ledger.config.is_handover(path)
    ]
    files.sort(key=lambda file: (-file.added - file.removed, file.path))
    return Thread(
        summary.key,
        summary.state,
        summary.closing,
        summary.about,
        summary.items,
        summary.unwritten,
        sorted(into for folded, into in ledger.folds if folded == summary.key),
        sorted(folded for folded, into in ledger.folds if into == summary.key),
        events,
        notes,
        files,
        unread,
    )


def _notes_naming(reader: Reader, key: str) -> list[NamedIn]:
    if not (reader.config.memory and reader.repository.has_work_tree):
        return []
    from handover.notes.notebook import Notebook

    return [
        NamedIn(one.shown, one.note.description)
        for one in Notebook(reader).notes()
        if key in one.note.threads
    ]

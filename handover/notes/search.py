"""Ranked search over the notes and the journal."""

import hashlib
import os
import shutil
import sqlite3
from collections.abc import Iterable, Iterator
from functools import partial
from pathlib import Path
from typing import Literal, NamedTuple

from handover import __version__
from handover.base.errors import Malformed
from handover.base.results import TextOnly
from handover.base.text import decode
from handover.chain.notes.log import ARCHIVE, is_kept
from handover.notes.files import Files
from handover.notes.note import Note
from handover.notes.notebook import Notebook
from handover.notes.store import is_note
from handover.search.engine import Closeness, Corpus, Text, in_memory, with_index
from handover.snapshot import private
from handover.system.progress import progress

# It holds private notes' text, so it lives in the private folder.
INDEXES = "search"

Kind = Literal["note", "journal", "handover"]


class Hit(NamedTuple):
    path: str
    kind: Kind
    title: str
    snippet: str
    closeness: TextOnly[Closeness]
    # Present for a private note or journal.
    caution: str | None = None


class Results(NamedTuple):
    hits: list[Hit]
    # A line for each file that could not be read.
    unread: list[str]


class _File(NamedTuple):
    files: Files
    path: str
    kind: Kind
    caution: str | None


@progress("searching notes")
def search(book: Notebook, text: str, limit: int, *, everything: bool) -> Results:
    return book.shared.steadily(lambda: _search(book, text, limit, everything))


def _search(book: Notebook, text: str, limit: int, everything: bool) -> Results:
    files = dict(_notes(book))
    stamps = {path: file.files.stamp(file.path) for path, file in files.items()}
    secret = {path for path, file in files.items() if file.files.is_encrypted}

    def refreshed(database: sqlite3.Connection, paths: Iterable[str]) -> Corpus:
        corpus = Corpus(database, "notes")
        corpus.refresh(
            {path: stamps[path] for path in paths}, lambda new: (_text(files[path]) for path in new)
        )
        return corpus

    def ranked(database: sqlite3.Connection) -> Results:
        corpus = refreshed(database, files)
        matches = corpus.best(text, limit, archived=everything)
        return Results(
            [
                Hit(path, files[path].kind, title, snippet, close, files[path].caution)
                for path, title, snippet, close in matches
            ],
            [f"{path}: {fault}" for path, fault in corpus.faults().items()]
            + [why.message for why in [book.private.files.why_locked] if why],
        )

    def use(database: sqlite3.Connection) -> Results:
        if not secret:
            return ranked(database)
        refreshed(database, files.keys() - secret)
        return in_memory(database, ranked)

    with private.owner_only():
        return with_index(partial(_index_file, book), use)


def forget(book: Notebook) -> None:
    """Deletes the indexes whole, since SQLite keeps old text in its free pages.

    It is done before the write, which may be killed, and after, since a search may run meanwhile.
    """
    delete = partial(shutil.rmtree, book.private.root.parent / INDEXES, ignore_errors=True)
    delete()
    book.afterwards(delete)


def _index_file(book: Notebook) -> Path:
    folder = book.private.root.parent / INDEXES
    if not folder.is_dir():
        folder = book.made_private().root.parent / INDEXES
        folder.mkdir(exist_ok=True)
    return (
        folder
        / f"{hashlib.sha256(os.fsencode(f'{__version__} {book.repository.top}')).hexdigest()[:16]}.sqlite"
    )


def _notes(book: Notebook) -> Iterator[tuple[str, _File]]:
    for store in book.stores:
        for path in filter(is_kept, store.paths()):
            yield (
                store.shown(path),
                _File(store.files, path, "note" if is_note(path) else "journal", store.caution),
            )


def _text(file: _File) -> Text:
    name, is_archived = file.path.rpartition("/")[2], file.path.startswith(f"{ARCHIVE}/")
    try:
        data = file.files.read(file.path)
        if file.kind == "journal":
            return Text(name[:-3], decode(data), is_archived=is_archived)
        note = Note(name, data)
    except Malformed as error:
        return Text(fault=error.cause)
    labels = " ".join([*note.fields.items("tags"), *note.threads])
    return Text(
        f"{note.name}: {note.description}",
        f"{note.text}\n{labels}\n{note.earlier}",
        is_archived=is_archived or bool(note.merged_into),
    )

"""Ranked search over notes, the journal and handovers, with a disposable SQLite index."""

import hashlib
import os
import re
import sqlite3
from collections.abc import Iterator
from contextlib import closing
from pathlib import Path
from typing import Literal, NamedTuple

from handover import __version__, disk, private
from handover.base.errors import Malformed
from handover.base.text import decode
from handover.chain.note_log import ARCHIVE, is_kept
from handover.notes.note import Note
from handover.notes.notebook import Notebook
from handover.notes.store import is_note, markdown_under
from handover.progress import progress
from handover.snapshot.cache import values

# It holds private notes' text, so it lives in the private folder.
INDEXES = "search"

_SCHEMA = """
CREATE TABLE IF NOT EXISTS files (id INTEGER PRIMARY KEY, path BLOB UNIQUE, stamp TEXT, kind TEXT,
  cold INTEGER, fault TEXT);
CREATE VIRTUAL TABLE IF NOT EXISTS texts USING fts5(title, body,
  tokenize = 'porter unicode61 remove_diacritics 2');
"""
# Handovers repeat each other, so a note with the same words comes first.
_QUERY = """
SELECT path, kind, title, snippet(texts, 1, '', '', '...', 24) {source} AND +texts.rowid IN (
  SELECT texts.rowid {source} AND cold <= :cold {order} LIMIT :limit
) {order}
""".format(
    source="FROM texts JOIN files ON files.id = texts.rowid WHERE texts MATCH :query",
    order="ORDER BY bm25(texts, 4, 1) * iif(kind = 'handover', 0.5, 1), path DESC",
)
# These scripts put no spaces between words, so each character is indexed as one.
_UNSPACED = re.compile(r"([\u3040-\u30ff\u3400-\u9fff])")
_JOINER = "\u200b"
_MOST_WORDS = 64


class Hit(NamedTuple):
    path: str
    kind: Literal["note", "journal", "handover"]
    title: str
    snippet: str


class Results(NamedTuple):
    hits: list[Hit]
    # A line for each file that could not be read.
    unread: list[str]


@progress("searching notes")
def search(book: Notebook, text: str, limit: int, *, everything: bool) -> Results:
    files = {path: (entry, kind, cold) for path, entry, kind, cold in _files(book)}
    with private.owner_only():
        for _ in range(2):
            index = None
            try:
                index = _index_file(book)
                return _search(str(index), files, text, limit, everything)
            except sqlite3.OperationalError:  # read-only, or busy
                break
            except (sqlite3.DatabaseError, OSError):
                if index:
                    values.discard(str(index))
    return _search(":memory:", files, text, limit, everything)


def _index_file(book: Notebook) -> Path:
    folder = book.private.root.parent / INDEXES
    if not folder.is_dir():
        folder = book.made_private().root.parent / INDEXES
        folder.mkdir(exist_ok=True)
    return (
        folder
        / f"{hashlib.sha256(os.fsencode(f'{__version__} {book.repository.top}')).hexdigest()[:16]}.sqlite"
    )


def _files(book: Notebook) -> Iterator[tuple[str, os.DirEntry[str], str, bool]]:
    for store in book.stores:
        for path, entry in store.entries():
            if is_kept(path):
                yield (
                    store.shown(path),
                    entry,
                    "note" if is_note(path) else "journal",
                    path.startswith(f"{ARCHIVE}/"),
                )
    config = book.reader.config
    for path, entry in markdown_under(
        disk.inside(book.repository.top, config.directory), f"{config.directory}/"
    ):
        if config.is_handover(path) and not entry.is_symlink():
            yield path, entry, "handover", False


def _search(
    place: str, files: dict[str, tuple[os.DirEntry[str], str, bool]], text: str, limit: int, everything: bool
) -> Results:
    with closing(sqlite3.connect(place, timeout=10)) as database:
        database.executescript(_SCHEMA)
        with database:
            _refresh(database, files)
        words = _spaced(text).split()[:_MOST_WORDS]
        # Each word is quoted, so nothing typed is read as syntax. Files with all the words come first.
        phrases = ['"{}"'.format(word.replace('"', '""')) for word in words]
        hits: dict[str, Hit] = {}
        for query in dict.fromkeys((" ".join(phrases), " OR ".join(phrases))):
            if query and len(hits) < limit:
                for path, kind, title, snippet in database.execute(
                    _QUERY, {"query": query, "cold": everything, "limit": limit}
                ):
                    plain = (" ".join(part.replace(_JOINER, "").split()) for part in (title, snippet))
                    hits.setdefault(path, Hit(os.fsdecode(path), kind, *plain))
        unread = database.execute("SELECT path, fault FROM files WHERE fault IS NOT NULL")
        return Results(
            list(hits.values())[:limit], [f"{os.fsdecode(path)}: {fault}" for path, fault in unread]
        )


def _refresh(database: sqlite3.Connection, files: dict[str, tuple[os.DirEntry[str], str, bool]]) -> None:
    stamps = {}
    for path, (entry, _, _) in files.items():
        status = entry.stat()
        stamps[path] = f"{status.st_size} {status.st_mtime_ns} {status.st_ctime_ns}"
    known = {os.fsdecode(path): stamp for path, stamp in database.execute("SELECT path, stamp FROM files")}
    for path in sorted({path for path, _ in stamps.items() ^ known.items()}):
        name = os.fsencode(path)
        database.execute("DELETE FROM texts WHERE rowid = (SELECT id FROM files WHERE path = ?)", (name,))
        database.execute("DELETE FROM files WHERE path = ?", (name,))
        if path not in files:
            continue
        entry, kind, cold = files[path]
        title, body, fault = "", "", None
        try:
            title, body, is_pointer = _content(entry, kind)
            cold = cold or is_pointer
        except Malformed as error:
            fault = error.cause
        row = database.execute(
            "INSERT INTO files VALUES (NULL, ?, ?, ?, ?, ?)", (name, stamps[path], kind, cold, fault)
        )
        database.execute(
            "INSERT INTO texts (rowid, title, body) VALUES (?, ?, ?)",
            (row.lastrowid, _spaced(title), _spaced(body)),
        )


def _content(entry: os.DirEntry[str], kind: str) -> tuple[str, str, bool]:
    """Its title and body, and whether it only points to another note."""
    data = disk.read_file(entry.path)
    if kind == "journal":
        return entry.name[:-3], decode(data), False
    note = Note(entry.name, data)
    if kind == "handover":
        return note.description, note.text, False
    labels = " ".join([*note.fields.items("tags"), *note.threads])
    return (
        f"{note.name}: {note.description}",
        f"{note.text}\n{labels}\n{note.earlier}",
        bool(note.merged_into),
    )


def _spaced(text: str) -> str:
    return text if text.isascii() else _UNSPACED.sub(rf"{_JOINER}\1{_JOINER}", text)

"""Ranking texts with a disposable SQLite index, which is brought up to date before each search."""

import os
import re
import sqlite3
import string
from collections.abc import Callable, Iterable, Mapping
from contextlib import closing, suppress
from enum import IntEnum, auto
from pathlib import Path
from typing import NamedTuple, TypeVar

from handover.base.errors import ReadOnly
from handover.search import scripts
from handover.snapshot.cache import values

_Result = TypeVar("_Result")

# In each table's name. It changes with their columns, and with the way in which texts are split into words.
_FORMAT = 3
# Many scripts write vowels as marks, so those are part of a word, unless they only style an emoji.
_WORDS = "porter unicode61 remove_diacritics 2 categories 'L* N* Co Mc Mn' separators '\ufe0e\ufe0f'"
_SCHEMA = (
    """CREATE TABLE IF NOT EXISTS {0} (id INTEGER PRIMARY KEY, name BLOB UNIQUE, stamp TEXT,
      is_archived INTEGER, fault TEXT)""",
    f'CREATE VIRTUAL TABLE IF NOT EXISTS {{0}}_texts USING fts5(title, body, tokenize = "{_WORDS}")',
)
_SOURCE = """FROM {0}_texts CROSS JOIN {0} ON id = {0}_texts.rowid
  WHERE {0}_texts MATCH :query AND {0}_texts.rowid >= :oldest"""
_BEST = f"""SELECT id, name {_SOURCE} AND is_archived <= :archived
  AND (:literal = '' OR instr(lower(title || ' ' || body), :literal))
  ORDER BY bm25({{0}}_texts, 4, 1), name DESC LIMIT :limit"""
_OLDEST = "SELECT rowid FROM {0}_texts WHERE {0}_texts MATCH ? ORDER BY rowid DESC LIMIT 1 OFFSET ?"
_SNIPPET = """SELECT title, snippet({0}_texts, 1, '', '', '...', ?)
  FROM {0}_texts WHERE {0}_texts MATCH ? AND rowid = ?"""
_MOST_WORDS = 64


class Text(NamedTuple):
    title: str = ""
    body: str = ""
    is_archived: bool = False
    # Why it could not be read.
    fault: str | None = None


class Closeness(IntEnum):
    # With the signs that were typed, which an index of words can't see: `C++`, and not `C`.
    SIGNS = auto()
    WORDS = auto()
    STARTS = auto()
    SOME = auto()
    # Tried only if nothing else is found.
    GUESS = auto()


class Match(NamedTuple):
    name: str
    title: str
    snippet: str
    # How closely it matches. Unlike a score, this can be compared with another corpus's.
    closeness: Closeness


class Corpus:
    """Named texts that are ranked against each other. A text's stamp changes whenever the text does."""

    def __init__(self, database: sqlite3.Connection, table: str) -> None:
        self._database, self._table = database, f"{table}_{_FORMAT}"
        for statement in _SCHEMA:
            self._run(statement)

    def stamps(self) -> dict[str, str]:
        return {os.fsdecode(name): stamp for name, stamp in self._run("SELECT name, stamp FROM {0}")}

    def stamp_of(self, name: str) -> str | None:
        row = self._run("SELECT stamp FROM {0} WHERE name = ?", (os.fsencode(name),)).fetchone()
        return row[0] if row else None

    def faults(self) -> dict[str, str]:
        rows = self._run("SELECT name, fault FROM {0} WHERE fault IS NOT NULL")
        return {os.fsdecode(name): fault for name, fault in rows}

    def refresh(self, stamps: Mapping[str, str], read: Callable[[list[str]], Iterable[Text]]) -> None:
        """Makes it hold just these names. `read` is asked only for those that are new or have changed."""
        known = self.stamps()
        self.remove(name for name, stamp in known.items() if stamps.get(name) != stamp)
        fresh = sorted(name for name, stamp in stamps.items() if known.get(name) != stamp)
        for name, text in zip(fresh, read(fresh), strict=True):
            self.add(name, text, stamps[name])

    def add(self, name: str, text: Text, stamp: str = "") -> None:
        facts = (os.fsencode(name), stamp, text.is_archived, text.fault)
        row = self._run("INSERT INTO {0} VALUES (NULL, ?, ?, ?, ?)", facts).lastrowid
        words = (row, scripts.as_indexed(text.title), scripts.as_indexed(text.body))
        self._run("INSERT INTO {0}_texts (rowid, title, body) VALUES (?, ?, ?)", words)

    def remove(self, names: Iterable[str]) -> None:
        for name in map(os.fsencode, names):
            self._run("DELETE FROM {0}_texts WHERE rowid = (SELECT id FROM {0} WHERE name = ?)", (name,))
            self._run("DELETE FROM {0} WHERE name = ?", (name,))

    def clear(self) -> None:
        for statement in ("DROP TABLE {0}_texts", "DROP TABLE {0}", *_SCHEMA):
            self._run(statement)

    def best(
        self, typed: str, limit: int, *, archived: bool = False, among_last: int | None = None
    ) -> list[Match]:
        """Texts with all the words come first. `among_last` ranks only so many matches, the last added."""
        words = typed.split()[:_MOST_WORDS]
        found: dict[int, Match] = {}
        # A snippet's length is in words, of which some scripts have one for each character.
        length = 64 if scripts.is_by_character(typed) else 24
        for (query, literal), closeness in _queries(words).items():
            if not query or len(found) >= limit or (found and closeness is Closeness.GUESS):
                break
            oldest = among_last and self._run(_OLDEST, (query, max(among_last, limit) - 1)).fetchone()
            given = {
                "query": query,
                "literal": literal,
                "archived": archived,
                "limit": limit,
                "oldest": oldest[0] if oldest else 0,
            }
            for row, name in self._run(_BEST, given).fetchall():
                if row not in found and len(found) < limit:
                    parts = self._run(_SNIPPET, (length, query, row)).fetchone()
                    found[row] = Match(
                        os.fsdecode(name),
                        scripts.as_written(parts[0]),
                        scripts.as_written(parts[1]),
                        closeness,
                    )
        return list(found.values())

    def _run(self, statement: str, given: tuple[object, ...] | Mapping[str, object] = ()) -> sqlite3.Cursor:
        return self._database.execute(statement.format(self._table), given)


def with_index(place: Callable[[], Path], use: Callable[[sqlite3.Connection], _Result]) -> _Result:
    """A damaged index is made anew. One that can't be written is used through a copy in memory."""
    path = None
    for _ in range(2):
        try:
            path = place()
            return _used(sqlite3.connect(path, timeout=10), use)
        except (sqlite3.OperationalError, OSError, ReadOnly):  # read-only, or busy
            break
        except sqlite3.DatabaseError:
            values.discard(str(path))
    if path:
        with suppress(sqlite3.DatabaseError), closing(sqlite3.connect(":memory:")) as copy:
            _copy(path, copy)
            return _used(copy, use)
    return _used(sqlite3.connect(":memory:"), use)


def in_memory(database: sqlite3.Connection, use: Callable[[sqlite3.Connection], _Result]) -> _Result:
    """Uses a copy, for texts that must not reach the disk."""
    database.commit()
    copy = sqlite3.connect(":memory:")
    copy.execute("PRAGMA temp_store = MEMORY")
    database.backup(copy)
    return _used(copy, use)


def _used(database: sqlite3.Connection, use: Callable[[sqlite3.Connection], _Result]) -> _Result:
    with closing(database), database:
        # Two runs at once would otherwise both add what is new.
        database.execute("BEGIN IMMEDIATE")
        return use(database)


def _copy(path: Path, copy: sqlite3.Connection) -> None:
    with closing(sqlite3.connect(f"{path.as_uri()}?mode=ro", uri=True, timeout=0)) as stored:
        # Takes the lock or fails, where `backup` would wait for ever.
        stored.executescript("BEGIN; SELECT count(*) FROM sqlite_master")
        stored.backup(copy)


def _queries(words: list[str]) -> dict[tuple[str, str], Closeness]:
    """From the most exact to the least, each with any text that a match must also hold as it is."""
    whole, starts = " ".join(map(_phrase, words)), list(map(_start, words))
    guesses = [_start(scripts.without_ending(word)) for word in words]
    bare = (word.lower().strip("\"'()[]").rstrip(".,;:!?") for word in words if word.isascii())
    signed = max((word for word in bare if word != word.strip(string.punctuation)), key=len, default="")
    tried = (
        (whole, signed),
        (whole, ""),
        (" ".join(starts), ""),
        (" OR ".join(starts), ""),
        (" OR ".join(guesses), ""),
    )
    queries: dict[tuple[str, str], Closeness] = {}
    for query, closeness in list(zip(tried, Closeness, strict=True))[0 if signed else 1 :]:
        queries.setdefault(query, closeness)
    return queries


def _phrase(word: str) -> str:
    """Quoted, so that nothing typed is read as syntax."""
    return '"{}"'.format(scripts.as_sought(word).replace('"', '""'))


def _start(word: str) -> str:
    """Matches the word with any ending."""
    last = re.split(r"[\W_]+", word.rstrip(string.punctuation))[-1] if word.isascii() else word
    if len(last) < (3 if word.isascii() else 2) or last.isdigit() or scripts.is_by_character(word[-1]):
        return _phrase(word)
    # The English stemmer would turn a last y into an i.
    return _phrase(word[:-1] if len(last) > 4 and word[-1] in "yY" else word) + "*"

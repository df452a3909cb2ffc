"""Taking one term out of everything that notes hold."""

import json
import re
from collections.abc import Iterable
from typing import NamedTuple
from urllib.parse import quote

from handover.base.errors import CannotJudge, Malformed
from handover.base.findings import WARNING, Finding
from handover.base.text import count, decode, tidy
from handover.chain.note_log import PURGED
from handover.git import walk
from handover.notes import search
from handover.notes.files import SEALED
from handover.notes.note import TYPES
from handover.notes.notebook import Notebook
from handover.notes.store import Store
from handover.search import history
from handover.snapshot.cache import stored

# Words that the store's own files are built of.
_STRUCTURE = " ".join(
    (
        *TYPES,
        "name: description: type: tags: owner: created: updated: expires: source: threads: pinned: metadata:",
        "merged_into: origin: sha256: ---",
        "<!-- handover: earlier texts and open claims --> claim against change",
        f"archive journal highlights merge into purge renamed index, rebuilt end memory.md log.md {PURGED}",
    )
)
_PART_OF_A_DATE = re.compile(r"(?:20\d\d?|0\d\d)(?:-\d\d){0,2}-?|-?\d\d?(?:-\d\d)*-?")


class Match(NamedTuple):
    path: str
    # 0 for the file's name.
    line: int
    text: str


class OutOfReach(NamedTuple):
    # Those that hold the term or, since they can't be searched, may hold it.
    paths: list[str]
    unsearched: list[Finding]


class Term:
    """Found in any letter case, across a line's end, and as a slug, a link or a quoted field spells it."""

    def __init__(self, text: str) -> None:
        self.text = text = tidy(text)
        if len(text) < 3 or text.lower() in _STRUCTURE or _PART_OF_A_DATE.fullmatch(text):
            raise CannotJudge(
                f"`{text}` is too short, or part of how notes are written", "give a longer term"
            )
        spellings = {
            text,
            json.dumps(text, ensure_ascii=False)[1:-1],
            json.dumps(text)[1:-1],
            text.replace(">", "\\u003e"),
            quote(text),
        }
        gap = r"(?:[\s~>_-]|\\n)+"
        self.pattern = re.compile(
            "|".join(gap.join(map(re.escape, one.split())) for one in sorted(spellings)), re.IGNORECASE
        )


def find(book: Notebook, term: Term) -> list[Match]:
    matches = []
    for store in book.stores:
        for path, text in store.texts().items():
            if term.pattern.search(path):
                matches.append(Match(store.shown(path), 0, "in its name"))
            lines = text.split("\n")
            numbers = dict.fromkeys(
                text.count("\n", 0, found.start()) for found in term.pattern.finditer(text)
            )
            matches += [Match(store.shown(path), number + 1, lines[number].strip()) for number in numbers]
    return matches


def purge(book: Notebook, term: Term) -> None:
    for store in book.stores:
        _purge_store(book, store, term)
    search.forget(book)
    history.forget(book.repository.common_dir)
    stored.forget(book.repository.common_dir)


def _purge_store(book: Notebook, store: Store, term: Term) -> None:
    texts = store.texts()
    renames: dict[str, str] = {}
    for path in (path for path in texts if term.pattern.search(path)):
        numbers = ("", *range(2, len(texts) + 2))
        names = (term.pattern.sub(f"purged{number}", path[:-3]) + ".md" for number in numbers)
        renames[path] = next(name for name in names if name not in texts and name not in renames.values())
    changed = 0
    for path, text in texts.items():
        clean = text
        for old, new in renames.items():
            clean = clean.replace(f"]({quote(old)})", f"]({quote(new)})")
        clean = term.pattern.sub(PURGED, clean)
        if clean != text or path in renames:
            book.require_log(store)
            changed += 1
            store.write(renames.get(path, path), clean.encode())
    if changed:
        store.log(
            term.pattern.sub(PURGED, book.who),
            f"purge a term from {count(changed, 'file')}",
        )
        for path in renames:
            store.remove(path)
        book.done(store)


def in_other_files(book: Notebook, term: Term) -> OutOfReach:
    """The files in the stores that are no Markdown in UTF-8."""
    others: list[tuple[str, str, bytes]] = []
    for store in book.stores:
        purgeable = store.texts()
        for name, is_link in sorted(store.files.listing().items()):
            if name not in purgeable and not is_link:
                others.append((store.shown(name), name, store.bytes_of(name)))
    found = _searched(others, term)
    return found._replace(
        paths=found.paths + [book.private.shown(SEALED)] * bool(book.private.files.why_locked)
    )


def in_handovers(book: Notebook, term: Term) -> OutOfReach:
    blobs = sorted(book.reader.work_tree().files.items())
    return _searched(((path, "", book.reader.store.bytes_of(blob)) for path, blob in blobs), term)


def commits_with(book: Notebook, term: Term) -> int:
    """The number of commits whose notes, handovers or message have the term."""
    folders = [book.shared.shown(""), book.reader.config.directory]
    return len(walk.ids_mentioning(book.repository, term.text, folders))


def _searched(files: Iterable[tuple[str, str, bytes]], term: Term) -> OutOfReach:
    """Each file is its path as shown, the part of its name to search, and its content."""
    found = OutOfReach([], [])
    for path, name, data in files:
        try:
            if term.pattern.search(f"{name}\n{decode(data)}"):
                found.paths.append(path)
        except Malformed as fault:
            cause, fix = f"it may hold the term: {fault.cause}", f"look in it yourself, or {fault.fix}"
            found.paths.append(path)
            found.unsearched.append(Finding("not-searched", cause, fix, severity=WARNING, path=path))
    return found

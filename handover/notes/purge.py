"""Taking one term out of everything that notes hold."""

import re
from collections import Counter
from collections.abc import Collection, Iterable
from typing import NamedTuple
from urllib.parse import quote

from handover.base.errors import CannotJudge, Malformed
from handover.base.findings import WARNING, Finding
from handover.base.formatting import blocks_of
from handover.base.text import count, decode, tidy
from handover.chain.notes.log import JOURNAL, LOG, PURGE_ACT, PURGED
from handover.chain.notes.purged_terms import pattern_of
from handover.git import walk
from handover.logbook import file as logbook
from handover.notes import search
from handover.notes.files import SEALED
from handover.notes.leaks import line_numbers
from handover.notes.note import TYPES
from handover.notes.notebook import Notebook
from handover.notes.store import NoteStore
from handover.search import history
from handover.snapshot.cache import stored
from handover.system import portable

# Words that the store's own files are built of.
_STRUCTURE = " ".join(
    (
        *TYPES,
        "name: description: type: tags: owner: created: updated: expires: source: threads: pinned: metadata:",
        "merged_into: origin: sha256: ---",
        "<!-- handover: earlier texts and open claims --> claims against changed revision text",
        f"archive journal highlights merge into purge renamed index, rebuilt end memory.md log.md {PURGED}",
    )
)
_LINK = re.compile(r"(\]\((?:\.\.?/)*)([^()\s]+)(?=\))")
_PART_OF_A_DATE = re.compile(r"(?:20\d\d?|0\d\d)(?:-\d\d){0,2}-?|-?\d\d?(?:-\d\d)*-?")


class Match(NamedTuple):
    path: str
    # 0 for the file's name.
    line: int
    text: str
    # Present for a private note.
    caution: str | None = None


class OutOfReach(NamedTuple):
    # Those that hold the term or, since they can't be searched, may hold it.
    paths: list[str]
    unsearched: list[Finding]


class Term:
    """One or, when earlier purges are repeated, several."""

    def __init__(self, *texts: str) -> None:
        self.texts = texts
        self.pattern = pattern_of(*texts)

    @classmethod
    def typed(cls, text: str) -> "Term":
        text = tidy(text)
        if len(text) < 3 or text.lower() in _STRUCTURE or _PART_OF_A_DATE.fullmatch(text):
            raise CannotJudge(
                f"`{text}` is too short, or the notes' own format uses it", "give a longer term"
            )
        return cls(text)

    @classmethod
    def purged_before(cls, book: Notebook) -> "Term":
        if (notes := book.reader.as_written().notes) and (terms := notes.purged_terms()):
            return cls(*terms)
        cause = "this branch's history shows no purge that took a term out of committed notes"
        raise CannotJudge(cause, "handover note purge 'THE TERM'")


def find(book: Notebook, term: Term) -> list[Match]:
    matches = []
    for store in book.stores:
        for path, text in store.texts().items():
            if term.pattern.search(path):
                matches.append(Match(store.shown(path), 0, "in its name", store.caution))
            lines = text.split("\n")
            numbers = dict.fromkeys(line_numbers(text, term.pattern.finditer(text)))
            matches += [
                Match(store.shown(path), number, lines[number - 1].strip(), store.caution)
                for number in numbers
            ]
    project = book.reader.project
    shown = project.records.shown(portable.path_from(project.records.top, logbook.path_of(project)))
    numbers = dict.fromkeys(logbook.lines_with(project, term.pattern))
    return matches + [Match(shown, number, "in the logbook") for number in numbers]


def purge(book: Notebook, term: Term) -> None:
    for store in book.stores:
        _purge_store(book, store, term)
    logbook.purge(book.reader.project, term.pattern, PURGED)
    search.forget(book)
    history.forget(book.repository.common_dir)
    stored.forget(book.repository.common_dir)


def _purge_store(book: Notebook, store: NoteStore, term: Term) -> None:
    # As they are, with their own line ends.
    texts = {path: store.bytes_of(path).decode() for path in store.texts()}
    renames = _renames(texts, term)
    links = {quote(old): quote(new) for old, new in renames.items()}
    changed = 0
    for path, text in texts.items():
        clean = term.pattern.sub(PURGED, _LINK.sub(lambda link: link[1] + links.get(link[2], link[2]), text))
        if clean == text and path not in renames:
            continue
        changed += 1
        if path == LOG or path.startswith(f"{JOURNAL}/"):
            clean = _without_twins(clean, text)
        store.write(renames.get(path, path), clean.encode())
    for path in renames:
        store.remove(path)
    if changed:
        store.log(term.pattern.sub(PURGED, book.who), f"{PURGE_ACT} from {count(changed, 'file')}")
        book.done(store)


def _renames(paths: Collection[str], term: Term) -> dict[str, str]:
    renames, taken = {}, set(paths)
    # The last number given to the names that are blanked alike.
    numbers: Counter[str] = Counter()
    for path in filter(term.pattern.search, paths):
        name = blanked = term.pattern.sub("purged", path[:-3]) + ".md"
        while name in taken and name != path:
            numbers[blanked] += 1
            name = term.pattern.sub(f"purged{numbers[blanked] + 1}", path[:-3]) + ".md"
        if name != path:
            renames[path] = name
            taken.add(name)
    return renames


def _without_twins(clean: str, text: str) -> str:
    """A merge keeps both a line and its blanked form, and blanking it again would double it."""
    blanked = Counter(line for line in blocks_of(text) if PURGED in line)
    seen: Counter[str] = Counter()
    kept = []
    for line in blocks_of(clean):
        seen[line] += 1
        if line not in blanked or seen[line] <= blanked[line]:
            kept.append(line)
    return "\n".join(kept)


def in_other_files(book: Notebook, term: Term) -> OutOfReach:
    """The files in the stores that are no Markdown in UTF-8, or lie beside an encrypted one."""
    others: list[tuple[str, str, bytes]] = []
    for store in book.stores:
        purgeable = store.texts()
        for name, is_link in sorted(store.files.listing().items()):
            if name not in purgeable and not is_link:
                others.append((store.shown(name), name, store.bytes_of(name)))
        others += [
            (store.shown(name), name, (store.root / name).read_bytes()) for name in store.files.plain_paths()
        ]
    found = _searched(others, term)
    return found._replace(
        paths=found.paths + ([book.private.shown(SEALED)] if book.private.files.why_locked else [])
    )


def in_handovers(book: Notebook, term: Term) -> OutOfReach:
    blobs = sorted(book.reader.work_tree().files.items())
    return _searched(((path, "", book.reader.store.bytes_of(blob)) for path, blob in blobs), term)


def commits_with(book: Notebook, term: Term) -> int:
    """The number of commits whose notes, handovers or message have the term."""
    folders = [book.folder, book.reader.config.directory]
    return len({sha for text in term.texts for sha in walk.ids_mentioning(book.repository, text, folders)})


def _searched(files: Iterable[tuple[str, str, bytes]], term: Term) -> OutOfReach:
    """Each file is its path as shown, the part of its name to search, and its content."""
    found = OutOfReach([], [])
    for path, name, data in files:
        try:
            if term.pattern.search(f"{name}\n{decode(data)}"):
                found.paths.append(path)
        except Malformed as fault:
            cause, mend = f"it may hold the term: {fault.cause}", f"look in it yourself, or {fault.mend}"
            found.paths.append(path)
            found.unsearched.append(Finding("not-searched", cause, mend, severity=WARNING, path=path))
    return found

"""What the boot load takes from the notes: those pinned, then what bears on the open threads."""

import math
import re
from collections import Counter

from handover.base.formatting import reads_alike
from handover.base.text import one_line
from handover.chain.notes.log import JOURNAL
from handover.chain.view import View
from handover.notes import journal
from handover.notes.commands import note_command
from handover.notes.index import index_line
from handover.notes.note import TEMPLATES, Note
from handover.notes.notebook import Notebook, Placed
from handover.notes.store import NoteStore
from handover.search.scripts import pairs_in

_PINNED_LINES = 80
_PINNED_BYTES = 25_000
_LONGEST_LINE = 800
_RELEVANT_NOTES = 8
_RELEVANT_ENTRIES = 5
_COMMON = frozenset(
    re.findall(r"\w+", "and are but for from has have its not now one still that the this was when with yet")
)


def words_in(text: str) -> set[str]:
    pairs, spaced = pairs_in(text.lower())
    return pairs | {
        word.removesuffix("s") for word in re.findall(r"[^\W_]{3,}", spaced) if word not in _COMMON
    }


def pinned(notes: list[Placed]) -> tuple[list[str], int]:
    """The lines, and how many of them are within the limits."""
    # Shortened, so that one long line can't crowd out every later pin.
    lines = [
        line
        if len(line) <= _LONGEST_LINE
        else f"{line[:_LONGEST_LINE]}... (`{note_command('show', placed.note.stem)}`)"
        for placed in notes
        if placed.note.is_pinned
        for line in (
            f"### {_mark(placed.store)}{placed.note.name}: {placed.note.description}",
            *_beyond_description(placed.note),
        )
        if line.strip()
    ]
    size = 0
    for number, line in enumerate(lines[:_PINNED_LINES]):
        size += len(line.encode()) + 1
        if size > _PINNED_BYTES:
            return lines, number
    return lines, min(len(lines), _PINNED_LINES)


def _beyond_description(note: Note) -> list[str]:
    """Its lines, less any that says the description again, and a template's labels with nothing after."""
    lines = [line for line in note.text.split("\n") if line.strip()]
    template = TEMPLATES.get(note.type, "").format(note.description).split("\n\n")
    labels = tuple(line.partition(":**")[0] + ":**" for line in template if line)

    def is_idle(line: str, after: str) -> bool:
        if line.strip() in labels:
            return after.startswith(labels)
        return any(reads_alike(line.lstrip("# "), said) for said in (template[0], note.description))

    return [
        line
        for line, after in zip(lines, [*lines[1:], template[0]], strict=False)
        if not is_idle(line, after)
    ]


def relevant(book: Notebook, notes: list[Placed], view: View) -> tuple[list[str], list[str]]:
    """Index lines and journal entries, the most relevant first."""
    live = [*view.open, *view.pending]
    sought = words_in(" ".join(f"{key} {view.text_of(key)}" for key in live))
    described = {
        _marked(store, index_line(note).replace(f"]({note.path})", _way_to(book, Placed(store, note)))): (
            f"{note.name} {note.description} {' '.join(note.fields.items('tags'))}",
            not set(note.threads).isdisjoint(live),
        )
        for store, note in notes
        if not note.is_pinned
    }
    entries = {
        _marked(store, one_line(entry, 240)): (entry.partition(") ")[2] or entry, False)
        for store in book.stores
        for text in reversed(store.texts(f"{JOURNAL}/").values())
        for entry in reversed(journal.entries_in(text))
    }
    return _best(described, sought, _RELEVANT_NOTES), _best(entries, sought, _RELEVANT_ENTRIES)


def _mark(store: NoteStore) -> str:
    return f"({store.caution}) " if store.caution else ""


def _marked(store: NoteStore, item: str) -> str:
    return f"- {_mark(store)}{item.removeprefix('- ')}" if store.caution else item


def _way_to(book: Notebook, placed: Placed) -> str:
    """The end of a link, or a command where there is no file to open."""
    if not (placed.store.root / placed.note.path).exists():
        return f"] (`{note_command('show', book.name_of(placed))}`)"
    return f"]({placed.shown})"


def _best(candidates: dict[str, tuple[str, bool]], sought: set[str], count: int) -> list[str]:
    """A note that names an open thread comes first, and a rare word counts for more than a common one."""
    shared = {line: words_in(text) & sought for line, (text, _) in candidates.items()}
    spread = Counter(word for words in shared.values() for word in words)

    def score(line: str) -> tuple[bool, float]:
        return candidates[line][1], sum(
            math.log(1 + len(shared) / spread[word]) for word in sorted(shared[line])
        )

    return sorted((line for line in candidates if any(score(line))), key=score, reverse=True)[:count]

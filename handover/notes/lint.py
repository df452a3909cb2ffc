"""What needs a person's attention in the notes. Nothing here edits."""

import math
import os
import re
from collections import Counter
from collections.abc import Iterator

from handover.base.findings import ERROR, WARNING, Finding
from handover.chain.note_log import ARCHIVE, INDEX, LOG
from handover.notes import index, journal
from handover.notes.hints import hint
from handover.notes.leaks import leaks
from handover.notes.note import TEMPLATES, Note, days_since
from handover.notes.notebook import Notebook, Placed
from handover.notes.recall import words_in
from handover.notes.store import Store
from handover.progress import progress

_OLD_CLAIM_DAYS = 14
_OLD_PIN_DAYS = 30
_MOST_ENTRIES = {"day": 50, "week": 30}
_MOST_OF_A_TYPE = 50
# The share of their words that near duplicates have in common.
_ALIKE = 0.7


@progress("reading notes")
def lint(book: Notebook) -> list[Finding]:
    findings: list[Finding] = []
    for store in book.stores:
        notes, texts = store.notes(), store.texts()
        findings += _ageing(book, store, notes)
        findings += _unindexed(store, notes, texts)
        findings += _broken_links(store, notes, texts)
        findings += _near_duplicates(book, store, notes)
        findings += _limits(store, notes, texts)
    findings += leaks(book)
    for fault in book.faults:
        fault.severity = ERROR
    return book.faults + findings


def _warning(rule: str, store: Store, path: str, cause: str, fix: str, line: int | None = None) -> Finding:
    return Finding(rule, cause, fix, severity=WARNING, path=store.shown(path).rstrip("/"), line=line)


def _ageing(book: Notebook, store: Store, notes: list[Note]) -> Iterator[Finding]:
    for note in notes:
        for rule, cause, (verb, *options) in _signs_of_age(note):
            fix = hint(verb, book.name_of(Placed(store, note)), options=options)
            yield _warning(rule, store, note.path, cause, fix)


def _signs_of_age(note: Note) -> Iterator[tuple[str, str, list[str]]]:
    """Each rule and cause, with the command and options that mend it."""
    if note.is_expired:
        yield "expired-note", f"it expired on {note.date('expires')}", ["archive"]
    elif note.fields.word("expires") and not note.date("expires"):
        cause = f"its expiry, `{note.fields.word('expires')}`, is no date as YYYY-MM-DD"
        yield "expired-note", cause, ["update", "--expires", "none"]
    for claim in note.claims:
        if days_since(claim.on) > _OLD_CLAIM_DAYS:
            yield "old-claim", f"claim {claim.id} by {claim.by} has waited since {claim.on}", ["show"]
    since = note.date("pinned") or note.touched
    if note.is_pinned and since and days_since(since) > _OLD_PIN_DAYS:
        yield "old-pin", f"it has been pinned since {since}", ["update", "--unpin"]


def _unindexed(store: Store, notes: list[Note], texts: dict[str, str]) -> Iterator[Finding]:
    text = texts.get(INDEX, "")
    # Those for which even a rebuilt index has no room are its to mention.
    absent = set(index.links_in(index.rebuilt(text, notes))) - set(index.links_in(text))
    for note in (note for note in notes if note.path in absent):
        yield _warning(
            "unindexed-note", store, note.path, f"it is missing from {INDEX}", "handover note index"
        )


def _broken_links(store: Store, notes: list[Note], texts: dict[str, str]) -> Iterator[Finding]:
    names = {name.lower() for note in notes for name in (note.stem, note.slug, note.name)}
    names |= {path.rpartition("/")[2][:-3].lower() for path in texts}
    for path, text in texts.items():
        if path == LOG or path.startswith(f"{ARCHIVE}/") or "\nmerged_into: " in text:
            continue
        fenced = False
        fix = "handover note index  # or correct a line of your own" if path == INDEX else "correct the link"
        for number, line in enumerate(text.split("\n"), 1):
            fenced ^= line.lstrip().startswith("```")
            prose = "" if fenced or line.startswith("~~") else re.sub(r"`[^`]*`", "", line)
            folder = (store.root / path).parent
            broken = [link for link in index.links_in(prose) if not os.path.lexists(folder / link)]
            broken += [
                name
                for name in re.findall(r"\[\[([^\[\]|#]+)[^\[\]]*\]\]", prose)
                if name.lower() not in names
            ]
            for link in broken:
                yield _warning("broken-note-link", store, path, f"`{link}` is not there", fix, number)


def _near_duplicates(book: Notebook, store: Store, notes: list[Note]) -> Iterator[Finding]:
    boilerplate = words_in(" ".join(TEMPLATES.values()))
    words = [words_in(f"{note.description} {note.text}") - boilerplate for note in notes]
    spread = Counter(word for found in words for word in found)
    holders: dict[str, list[int]] = {}
    for number, own in enumerate(words):
        # Two sets this alike must share one of their rarest words, which spares comparing every pair.
        rarest = sorted(own, key=lambda word: (spread[word], word))[
            : len(own) - math.ceil(_ALIKE * len(own)) + 1
        ]
        others = dict.fromkeys(other for word in rarest for other in holders.get(word, ()))
        twin = next((notes[n] for n in others if len(own & words[n]) >= _ALIKE * len(own | words[n])), None)
        if twin and len(own) > 2:
            name, into = (book.name_of(Placed(store, note)) for note in (notes[number], twin))
            fix = hint("merge", name, options=["--into", into])
            yield _warning(
                "near-duplicate", store, notes[number].path, f"it says much the same as {twin.path}", fix
            )
            continue
        for word in rarest:
            holders.setdefault(word, []).append(number)


def _limits(store: Store, notes: list[Note], texts: dict[str, str]) -> Iterator[Finding]:
    for path, text in texts.items():
        period, entries = journal.period_of(path), len(journal.entries_in(text))
        if period and entries > _MOST_ENTRIES[period]:
            cause = f"too many entries for one {period}: {entries}>{_MOST_ENTRIES[period]}"
            yield _warning("note-limit", store, path, cause, "condense them in an editor")
    for kind, number in Counter(note.type for note in notes).items():
        if number > _MOST_OF_A_TYPE:
            cause = f"too many notes of type {kind}: {number}>{_MOST_OF_A_TYPE}"
            yield _warning("note-limit", store, "", cause, "handover note archive  # or merge some")
    if (lines := texts.get(INDEX, "").count("\n")) > index.MOST_LINES:
        cause = f"agents won't load all its lines: {lines}>{index.MOST_LINES}"
        yield _warning(
            "note-limit", store, INDEX, cause, "handover note index  # then shorten your own lines"
        )

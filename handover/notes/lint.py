"""What needs a person's attention in the notes. Nothing here edits."""

import posixpath
import re
from collections import Counter
from collections.abc import Iterator

from handover.base.findings import ERROR, WARNING, Finding
from handover.chain.notes.log import ARCHIVE, INDEX, LOG, claimed_note
from handover.notes import index, journal
from handover.notes.commands import note_command
from handover.notes.history import changed_without_a_line
from handover.notes.leaks import leaks
from handover.notes.note import HISTORY, TEMPLATES, Note, days_since, unfenced
from handover.notes.notebook import Notebook, Placed
from handover.notes.recall import words_in
from handover.notes.record import Record
from handover.notes.store import NoteStore
from handover.notes.twins import twins
from handover.system.progress import progress

_OLD_CLAIM_DAYS = 14
_OLD_PIN_DAYS = 30
_MOST_ENTRIES = {"day": 50, "week": 30}
_MOST_OF_A_TYPE = 50


@progress("reading notes")
def lint(book: Notebook) -> list[Finding]:
    findings: list[Finding] = []
    for store in book.stores:
        notes, texts = store.notes(), store.texts()
        record = Record(texts.get(LOG, ""))
        findings += _ageing(book, store, notes)
        findings += () if store.is_private else _unlogged(book, notes, record)
        findings += _stray_claims(store, notes, texts)
        findings += _unindexed(store, notes, texts.get(INDEX, ""), record)
        findings += _broken_links(store, notes, texts)
        findings += _near_duplicates(book, store, notes)
        findings += _limits(store, notes, texts)
    findings += leaks(book)
    for store in book.stores:
        for fault in store.faults.values():
            fault.severity = ERROR
    return book.faults + findings


def _warning(
    rule: str, store: NoteStore, path: str, cause: str, mend: str, line: int | None = None
) -> Finding:
    return Finding(rule, cause, mend, severity=WARNING, path=store.shown(path).rstrip("/"), line=line)


def _ageing(book: Notebook, store: NoteStore, notes: list[Note]) -> Iterator[Finding]:
    for note in notes:
        for rule, cause, (verb, *options) in _signs_of_age(note):
            mend = note_command(verb, book.name_of(Placed(store, note)), options=options)
            yield _warning(rule, store, note.path, cause, mend)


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
        cause = f"it has been pinned since {since}; if it still holds, pin it again with `--pin`"
        yield "old-pin", cause, ["update", "--unpin"]


def _unindexed(store: NoteStore, notes: list[Note], text: str, record: Record) -> Iterator[Finding]:
    # Those for which even a rebuilt index has no room are its to mention.
    absent = set(index.links_in(index.rebuilt(text, notes, record))) - set(index.links_in(text))
    for note in (note for note in notes if note.path in absent):
        yield _warning(
            "unindexed-note", store, note.path, f"it is missing from {INDEX}", "handover note index"
        )


def _broken_links(store: NoteStore, notes: list[Note], texts: dict[str, str]) -> Iterator[Finding]:
    names = {name.lower() for note in notes for name in (note.stem, note.slug, note.name)}
    names |= {path.rpartition("/")[2][:-3].lower() for path in texts}
    for path, text in texts.items():
        if path == LOG or claimed_note(path) or path.startswith(f"{ARCHIVE}/") or "\nmerged_into: " in text:
            continue
        folder = posixpath.dirname(path)
        mend = "handover note index  # or correct a line of your own" if path == INDEX else "correct the link"
        for number, line in unfenced(text.partition(HISTORY)[0].split("\n")):
            prose = "" if line.startswith("~~") else re.sub(r"`[^`]*`", "", line)
            broken = [
                link
                for link in index.links_in(prose)
                if not store.has(posixpath.normpath(posixpath.join(folder, link)))
            ]
            broken += [
                name
                for name in re.findall(r"\[\[([^\[\]|#]+)[^\[\]]*\]\]", prose)
                if name.lower() not in names
            ]
            for link in broken:
                yield _warning("broken-note-link", store, path, f"`{link}` is not there", mend, number + 1)


def _near_duplicates(book: Notebook, store: NoteStore, notes: list[Note]) -> Iterator[Finding]:
    boilerplate = words_in(" ".join(TEMPLATES.values()))
    words = [words_in(f"{note.description} {note.text}") - boilerplate for note in notes]
    for number, first in twins(words):
        name, into = (book.name_of(Placed(store, notes[n])) for n in (number, first))
        cause, mend = (
            f"it says much the same as {notes[first].path}",
            note_command("merge", name, options=["--into", into]),
        )
        yield _warning("near-duplicate", store, notes[number].path, cause, mend)


def _unlogged(book: Notebook, notes: list[Note], record: Record) -> Iterator[Finding]:
    owned = [note for note in notes if note.owner and book.has_owners]
    for note in changed_without_a_line(book, owned, record):
        name = book.name_of(Placed(book.shared, note))
        accept = note_command("update", name, options=[f"--description={note.description}"])
        cause = f"its text has changed with no line in {LOG}, and {note.owner} owns it"
        finding = _warning("unlogged-change", book.shared, note.path, cause, accept)
        finding.labelled_mends = (
            ("accept it as its owner", accept),
            ("see who changed it", note_command("history", name)),
        )
        yield finding


def _stray_claims(store: NoteStore, notes: list[Note], texts: dict[str, str]) -> Iterator[Finding]:
    known = {note.path for note in notes} | store.faults.keys()
    for path in texts:
        if (claimed := claimed_note(path)) and claimed not in known:
            cause = f"it is a claim on {claimed}, which has been archived, merged or moved"
            yield _warning(
                "stray-claim",
                store,
                path,
                cause,
                "delete this claim, and repeat its `note update` if that is still right",
            )


def _limits(store: NoteStore, notes: list[Note], texts: dict[str, str]) -> Iterator[Finding]:
    for path, text in texts.items():
        period, entries = journal.period_of(path), len(journal.entries_in(text))
        if period and entries > _MOST_ENTRIES[period]:
            cause = f"too many entries of `note journal` for one {period}: {entries}>{_MOST_ENTRIES[period]}"
            yield _warning("note-limit", store, path, cause, "condense them in an editor")
    for kind, number in Counter(note.type for note in notes).items():
        if number > _MOST_OF_A_TYPE:
            cause = f"too many notes of type {kind}: {number}>{_MOST_OF_A_TYPE}"
            yield _warning("note-limit", store, "", cause, "handover note archive  # or merge some")
    data = store.bytes_of(INDEX) if INDEX in texts else b""
    for unit, size, most in (
        ("lines", data.count(b"\n"), index.MOST_LINES),
        ("bytes", len(data), index.MOST_BYTES),
    ):
        if size > most:
            cause = f"agents won't load all its {unit}: {size}>{most}"
            yield _warning(
                "note-limit",
                store,
                INDEX,
                cause,
                "handover note index  # then shorten any lines that you added by hand",
            )

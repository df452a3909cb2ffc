"""`handover note list`, `show` and `history`."""

from typing import NamedTuple

from handover.base.findings import Finding
from handover.base.results import Date, Inline, TextOnly
from handover.notes.history import NoteEvent, events_of
from handover.notes.note import Claim, as_line
from handover.notes.notebook import Placed, opened
from handover.notes.record import Record


class ShownClaim(NamedTuple):
    id: str
    by: str
    on: Date
    text: str


class ShownNote(NamedTuple):
    name: str
    type: str
    description: str
    slug: str
    path: str
    private: bool
    # Present for a private note.
    caution: str | None
    pinned: bool
    tags: list[str]
    threads: list[str]
    owner: str | None
    source: str | None
    created: Date | None
    updated: Date | None
    expires: Date | None
    revision: int
    text: str
    claims: list[ShownClaim]
    expired: TextOnly[bool]
    archived: TextOnly[bool]
    merged: TextOnly[bool]


class Listing(NamedTuple):
    notes: list[ShownNote]
    findings: list[Finding]


class WholeNote(NamedTuple):
    note: Inline[ShownNote]
    markdown: str


class NoteHistory(NamedTuple):
    path: str
    revision: int
    # Oldest first.
    events: list[NoteEvent]


def list_notes(
    *, kind: str | None = None, tag: str | None = None, thread: str | None = None, everything: bool = False
) -> Listing:
    kind, tag, thread = (word and as_line(word).lower() for word in (kind, tag, thread))
    with opened() as book:
        records = {store: store.record() for store in book.stores}
        notes = [
            _shown(placed, records[placed.store])
            for placed in book.notes(everything=everything)
            if kind in (None, placed.note.type)
            and (tag is None or tag in map(str.lower, placed.note.fields.items("tags")))
            and (thread is None or thread in placed.note.threads)
        ]
        return Listing(notes, book.faults)


def show(name: str) -> WholeNote:
    with opened() as book:
        placed = book.find(name, everything=True)
        store, note = placed
        texts = map(store.text_of, [note.path, *note.claim_files.values()])
        return WholeNote(_shown(placed, store.record()), "\n".join(texts))


def history(name: str) -> NoteHistory:
    with opened() as book:
        placed = book.find(name, everything=True)
        record = placed.store.record()
        return NoteHistory(placed.shown, record.revision(placed.note), events_of(book, placed, record))


def shown_claim(claim: Claim) -> ShownClaim:
    return ShownClaim(claim.id, claim.by, claim.on, claim.wording)


def _shown(placed: Placed, record: Record) -> ShownNote:
    note = placed.note
    return ShownNote(
        name=note.name,
        type=note.type,
        description=note.description,
        slug=note.slug,
        path=placed.shown,
        private=placed.store.is_private,
        caution=placed.store.caution,
        pinned=note.is_pinned,
        tags=note.fields.items("tags"),
        threads=note.threads,
        owner=note.owner or None,
        source=note.fields.text("source") or None,
        created=note.date("created"),
        updated=note.date("updated"),
        expires=note.date("expires"),
        revision=record.revision(note),
        text=note.text,
        claims=[shown_claim(claim) for claim in note.claims],
        expired=note.is_expired,
        archived=note.is_archived,
        merged=bool(note.merged_into),
    )

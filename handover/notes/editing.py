"""Adding and changing notes. An old text stays unless that would publish it. Another's change is a claim."""

from contextlib import suppress

from handover.base import keys
from handover.base.errors import CannotJudge, Malformed, Refused
from handover.base.findings import Finding
from handover.base.formatting import FLATTENED, UNFLATTEN, is_flattened
from handover.base.text import OVER_LIMIT, SIZE_LIMIT, require_utf8, today
from handover.chain.notes.log import claimed_note
from handover.notes import claims
from handover.notes.commands import note_command
from handover.notes.note import TEMPLATES, TEXT, TYPES, Claim, FieldValues, Note
from handover.notes.notebook import Notebook, Placed
from handover.notes.record import differences, revision_mark
from handover.notes.store import NoteStore


def add(book: Notebook, written: str, kind: str, change: FieldValues, *, private: bool) -> Placed:
    slug = keys.as_key(require_utf8(written, "the slug", "use Latin letters, digits and hyphens"))
    if slug is None:
        raise CannotJudge(
            f"`{written[:60]}` is no slug: {keys.SHAPE}", f"try `{keys.slug(written) or 'a-slug'}`"
        )
    if kind not in TYPES:
        raise CannotJudge(
            f"`{kind[:60]}` is none of the types: {', '.join(TYPES)}", note_command("add", options=["--help"])
        )
    store = book.made_private() if private else book.shared
    note = Note(f"{kind}_{slug}.md")
    _require_free(book, store, note)
    description = str(change["description"])
    start: FieldValues = {"name": slug, "description": description, "type": kind, "tags": change.get("tags")}
    text = TEMPLATES.get(kind, "").format(description)
    _apply(
        note, start | {"owner": book.author[1], "created": today(), "updated": today(), TEXT: text} | change
    )
    return _added(book, Placed(store, note))


def require_revision(book: Notebook, placed: Placed, expected: int) -> None:
    record = placed.store.record()
    if (revision := record.revision(placed.note)) != expected:
        last = "".join(f"; {act.who} wrote it at {act.time}" for act in record.revisions(placed.note)[-1:])
        cause = f"it is at revision {revision}, not {expected}{last}"
        mend = f"{note_command('show', book.name_of(placed))}  # then update it with --expect {revision}"
        raise Refused(Finding("stale-revision", cause, mend, path=placed.shown))


def update(book: Notebook, placed: Placed, change: FieldValues) -> Claim | None:
    """Returns the claim, if that is all that it could be."""
    store, note = placed
    if book.may_change(placed):
        _revise(book, placed, change, f"update {note.path}")
        return None
    claim = claims.proposed(note, book.author[1], change)
    # Its file is all that is written, so that no other claim can conflict with it in a merge.
    if claim not in note.claims:
        store.write(claims.path_of(note, claim), _within_limit(f"{claim.block()}\n".encode()))
    return claim


def decide(
    book: Notebook, placed: Placed, claim_id: str | None, *, confirm: bool, force: bool = False
) -> Claim:
    note, verb = placed.note, "confirm" if confirm else "reject"
    book.require_right(placed, f"{verb} a claim")
    named = [claim for claim in note.claims if claim_id in (None, claim.id)]
    for path, fault in () if named else placed.store.faults.items():
        if note.path in (path, claimed_note(path)):
            raise CannotJudge(f"{fault.path}:{fault.line}: {fault.message}", fault.mend)
    if len(named) != 1:
        ids = ", ".join(claim.id for claim in note.claims) or "none"
        raise CannotJudge(
            f"name one of the open claims on `{note.slug}`: {ids}", note_command("show", book.name_of(placed))
        )
    [claim] = named
    if confirm and not note.is_as_seen_by(claim) and not force:
        now = f"description: {note.description}\ntext: {note.text}"
        cause = f"the note has changed since this claim. It now says\n{now}\nThe claim says\n{claim.wording}"
        names = book.name_of(placed), claim.id
        labelled_mends = (
            ("if it still holds", note_command("confirm", *names, options=["--force"])),
            ("if not", note_command("reject", *names)),
        )
        raise Refused(
            Finding(
                "stale-claim", cause, labelled_mends[0][1], path=placed.shown, labelled_mends=labelled_mends
            )
        )
    note.claims.remove(claim)
    if claim.id in note.claim_files:
        placed.store.remove(note.claim_files[claim.id])
    act = f"{verb} claim {claim.id} by {claim.by} on {note.path}"
    if confirm:
        _revise(book, placed, claim.change, act)
    else:
        if claim.id.encode() in placed.store.committed(note.claim_files.get(claim.id, note.path)):
            note.strike(f"Claimed by {claim.by} on {claim.on}, and rejected on {today()}", claim.wording)
        _write(placed)
        book.done(placed.store, act)
    return claim


def share(book: Notebook, placed: Placed) -> Placed:
    _require_free(book, book.shared, placed.note, moving=True)
    store, note = placed
    earlier, note.earlier = note.earlier, ""
    shared = _added(book, Placed(book.shared, Note(note.path, note.render())))
    if earlier:  # which stays private, behind a pointer to the shared note
        note.earlier = earlier
        _apply(note, {"merged_into": shared.shown, "pinned": None, TEXT: f"Shared as {shared.shown}."})
        _write(placed)
    else:
        store.remove(note.path)
    book.done(store, f"share {note.path}")
    return shared


def merge(book: Notebook, sources: list[Placed], target: Placed) -> None:
    for placed in (target, *sources):
        book.require_right(placed, "merge it")
    for source in sources:
        if source.store is not target.store or source.note.path == target.note.path:
            raise CannotJudge(
                f"`{source.note.slug}` must be another note in the same store", "handover note list"
            )
        if source.note.claims:
            mend = note_command("show", book.name_of(source))
            raise CannotJudge(f"`{source.note.slug}` has an open claim to confirm or reject first", mend)
    note = target.note
    before, revision = note.values(), target.store.record().revision(note)
    for _, other in sources:
        taken_over = f"## From {other.path}\n\n{other.description}\n\n{other.text}".rstrip()
        lists: FieldValues = {
            name: sorted({*note.fields.items(name), *other.fields.items(name)})
            for name in ("tags", "threads")
        }
        if other.is_pinned and not note.is_pinned:
            note.fields.set("pinned", today())
        _apply(
            note,
            lists
            | {
                TEXT: note.text if taken_over in note.text else f"{note.text}\n\n{taken_over}".strip(),
                "updated": today(),
            },
        )
    written = _write(target)
    changed = differences(before, written.values())
    for store, other in sources:
        link = "../" * other.path.count("/") + note.path
        _apply(other, {"merged_into": note.path, "pinned": None, TEXT: f"Merged into [{note.slug}]({link})."})
        _write(Placed(store, other))
    acts = (
        f"merge {other.path} into {note.path}{revision_mark(number, written, changed)}"
        for number, (_, other) in enumerate(sources, revision + 1)
    )
    book.done(target.store, *acts)


def _require_free(book: Notebook, store: NoteStore, note: Note, *, moving: bool = False) -> None:
    others = [Placed(store, other) for other in store.notes()] if moving else book.notes()
    taken = next((other for other in others if other.note.slug.lower() == note.slug.lower()), None)
    if taken or store.has(note.path):
        taken = taken or Placed(store, note)
        mend = (
            note_command("show", book.name_of(taken, note.slug))
            + "  # then update it, or choose another slug"
        )
        raise Refused(Finding("note-exists", f"`{note.slug}` is taken", mend, path=taken.shown))


def _revise(book: Notebook, placed: Placed, change: FieldValues, act: str) -> None:
    note = placed.note
    before, revision = note.values(), placed.store.record().revision(note) + 1
    # Read from the text, a description would otherwise change with it.
    change = {"description": note.description} | change if not note.fields.text("description") else change
    old = {"description": note.description, TEXT: note.text}
    replaced = [text for name, text in old.items() if text and change.get(name, text) != text]
    kept = (
        replaced if placed.store.is_private else list(filter(_committed_texts(placed).__contains__, replaced))
    )
    if kept:
        note.strike(f"Until {today()}, when {book.author[1]} changed it", "\n\n".join(kept))
    book.remarks += [f"overwrote this uncommitted text: {text}" for text in replaced if text not in kept]
    _apply(note, change | {"updated": today()})
    written = _write(placed)
    book.done(placed.store, act + revision_mark(revision, written, differences(before, written.values())))


def _committed_texts(placed: Placed) -> tuple[str, ...]:
    with suppress(Malformed):
        note = Note(placed.note.path, placed.store.committed(placed.note.path))
        return note.description, note.text
    return ()


def _apply(note: Note, change: FieldValues) -> None:
    for name, value in change.items():
        if name == TEXT:
            note.text = str(value or "")
        else:
            note.fields.set(name, value)


def _added(book: Notebook, placed: Placed) -> Placed:
    book.done(placed.store, f"add {placed.note.path}{revision_mark(1, _write(placed), [])}")
    return placed


def _write(placed: Placed) -> Note:
    """Returns the note as it will be read."""
    store, note = placed
    if is_flattened(note.data):
        raise CannotJudge(f"{placed.shown}:1: {FLATTENED}", UNFLATTEN)
    data = _within_limit(note.render())
    store.write(note.path, data)
    return Note(note.path, data)


def _within_limit(data: bytes) -> bytes:
    if len(data) > SIZE_LIMIT:
        raise CannotJudge(f"the note {OVER_LIMIT}", "put the bulk in a file, and link to that")
    return data

"""Adding and changing notes. A shared note's old text stays, and another's change is only a claim."""

import hashlib

from handover.base import keys
from handover.base.errors import CannotJudge, Refused
from handover.base.findings import Finding
from handover.base.text import OVER_LIMIT, SIZE_LIMIT, require_utf8
from handover.notes.hints import hint
from handover.notes.note import TEMPLATES, TEXT, Change, Claim, Note, today
from handover.notes.notebook import Notebook, Placed
from handover.notes.store import Store


def add(book: Notebook, written: str, kind: str, change: Change, *, private: bool) -> Placed:
    slug = keys.as_key(require_utf8(written, "the slug", "use Latin letters, digits and hyphens"))
    if slug is None:
        raise CannotJudge(
            f"`{written[:60]}` is no slug: {keys.SHAPE}", f"try `{keys.slug(written) or 'a-slug'}`"
        )
    store = book.made_private() if private else book.shared
    note = Note(f"{kind}_{slug}.md")
    _require_free(book, store, note)
    description = str(change["description"])
    start: Change = {"name": slug, "description": description, "type": kind, "tags": change.get("tags")}
    text = TEMPLATES.get(kind, "").format(description)
    _apply(
        note, start | {"owner": book.author[1], "created": today(), "updated": today(), TEXT: text} | change
    )
    return _save(book, Placed(store, note), f"add {note.path}")


def update(book: Notebook, placed: Placed, change: Change) -> Claim | None:
    """Returns the claim, if that is all that it could be."""
    note = placed.note
    if book.may_change(placed):
        _revise(book, placed, change)
        _save(book, placed, f"update {note.path}")
        return None
    name = hashlib.sha256(ascii((book.author, note.fingerprint, change)).encode()).hexdigest()[:6]
    claim = Claim(name, book.author[1], today(), note.fingerprint, change)
    note.claims = [*(other for other in note.claims if other.id != name), claim]
    _save(book, placed, f"claim {name} on {note.path}")
    return claim


def decide(
    book: Notebook, placed: Placed, claim_id: str | None, *, confirm: bool, force: bool = False
) -> Claim:
    note, verb = placed.note, "confirm" if confirm else "reject"
    book.require_right(placed, f"{verb} a claim")
    claims = [claim for claim in note.claims if claim_id in (None, claim.id)]
    if not claims and note.fault:
        raise note.fault.in_file(placed.shown)
    if len(claims) != 1:
        ids = ", ".join(claim.id for claim in note.claims) or "none"
        raise CannotJudge(
            f"name one of the open claims on `{note.slug}`: {ids}", hint("show", book.name_of(placed))
        )
    [claim] = claims
    if confirm and claim.against != note.fingerprint and not force:
        now = f"description: {note.description}\ntext: {note.text}"
        cause = f"the note has changed since this claim. It now says\n{now}\nThe claim says\n{claim.wording}"
        names = book.name_of(placed), claim.id
        choices = (
            ("if it still holds", hint("confirm", *names, options=["--force"])),
            ("if not", hint("reject", *names)),
        )
        raise Refused(Finding("stale-claim", cause, choices[0][1], path=placed.shown, choices=choices))
    note.claims.remove(claim)
    if confirm:
        _revise(book, placed, claim.change)
    else:
        note.strike(f"Claimed by {claim.by} on {claim.on}, and rejected on {today()}", claim.wording)
    _save(book, placed, f"{verb} claim {claim.id} by {claim.by} on {note.path}")
    return claim


def share(book: Notebook, placed: Placed) -> Placed:
    _require_free(book, book.shared, placed.note, moving=True)
    shared = _save(book, Placed(book.shared, placed.note), f"add {placed.note.path}")
    placed.store.remove(placed.note.path)
    book.done(placed.store, f"share {placed.note.path}")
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
            fix = hint("show", book.name_of(source))
            raise CannotJudge(f"`{source.note.slug}` has an open claim to confirm or reject first", fix)
    note = target.note
    for _, other in sources:
        folded = f"## From {other.path}\n\n{other.description}\n\n{other.text}".rstrip()
        lists: Change = {
            name: sorted({*note.fields.items(name), *other.fields.items(name)})
            for name in ("tags", "threads")
        }
        if other.is_pinned and not note.is_pinned:
            note.fields.set("pinned", today())
        _apply(
            note,
            lists
            | {
                TEXT: note.text if folded in note.text else f"{note.text}\n\n{folded}".strip(),
                "updated": today(),
            },
        )
    book.require_log(target.store)
    # The target first, so that a crash leaves the text twice and not nowhere.
    _write(target)
    for store, other in sources:
        link = "../" * other.path.count("/") + note.path
        _apply(other, {"merged_into": note.path, "pinned": None, TEXT: f"Merged into [{note.slug}]({link})."})
        _write(Placed(store, other))
    book.done(target.store, *(f"merge {other.path} into {note.path}" for _, other in sources))


def _require_free(book: Notebook, store: Store, note: Note, *, moving: bool = False) -> None:
    others = [Placed(store, other) for other in store.notes()] if moving else book.notes()
    taken = next((other for other in others if other.note.slug.lower() == note.slug.lower()), None)
    if taken or (store.root / note.path).exists():
        taken = taken or Placed(store, note)
        fix = f"{hint('show', book.name_of(taken, note.slug))}  # then update it, or choose another slug"
        raise Refused(Finding("note-exists", f"`{note.slug}` is taken", fix, path=taken.shown))


def _revise(book: Notebook, placed: Placed, change: Change) -> None:
    note = placed.note
    # Read from the text, a description would otherwise change with it.
    change = {"description": note.description} | change if not note.fields.text("description") else change
    old = {"description": note.description, TEXT: note.text}
    replaced = [text for name, text in old.items() if text and change.get(name, text) != text]
    if replaced and not placed.store.is_private:
        note.strike(f"Until {today()}, when {book.author[1]} changed it", "\n\n".join(replaced))
    _apply(note, change | {"updated": today()})


def _apply(note: Note, change: Change) -> None:
    for name, value in change.items():
        if name == TEXT:
            note.text = str(value or "")
        else:
            note.fields.set(name, value)


def _write(placed: Placed) -> None:
    data = placed.note.render()
    if len(data) > SIZE_LIMIT:
        raise CannotJudge(f"the note {OVER_LIMIT}", "put the bulk in a file, and link to that")
    placed.store.write(placed.note.path, data)


def _save(book: Notebook, placed: Placed, act: str) -> Placed:
    book.require_log(placed.store)
    _write(placed)
    book.done(placed.store, act)
    return placed

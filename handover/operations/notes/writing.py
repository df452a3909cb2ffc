"""The `handover note` commands that write one note, or one line of the journal."""

import os
from collections.abc import Sequence
from typing import Literal, NamedTuple

from handover.agents.shared import sessions
from handover.base.errors import CannotJudge, Refused
from handover.base.findings import Finding
from handover.base.keys import SHAPE, as_key
from handover.base.results import Inline, TextOnly
from handover.base.text import is_date, today
from handover.git.repository import Whereabouts
from handover.notes import editing
from handover.notes.commands import note_command
from handover.notes.journal import write_entry
from handover.notes.note import TEXT, FieldValues, as_line, as_text
from handover.notes.notebook import Notebook, Placed, opened
from handover.operations.notes.reading import ShownClaim, shown_claim
from handover.operations.screening import screen
from handover.stories.selection import path_in


class Content(NamedTuple):
    """What to set in a note. What isn't given stays as it is."""

    description: str | None = None
    text: str | None = None
    # A comma separates these too.
    tags: Sequence[str] = ()
    threads: Sequence[str] = ()
    # A date, or `none` to clear it.
    expires: str | None = None
    source: str | None = None
    pin: bool | None = None
    # Paragraphs to add to the text.
    more: Sequence[str] = ()
    # Globs for the files that it is about.
    paths: Sequence[str] = ()

    @property
    def texts(self) -> list[str | None]:
        return [self.description, self.text, self.source, *self.tags, *self.threads, *self.more, *self.paths]


class NeedsConsent(Refused):
    """A front end may ask the user, and call again."""

    def __init__(self, name: str) -> None:
        cause = f"`{name}` is private, and a commit would publish it for good"
        super().__init__(Finding("private-note", cause, "run it again with --yes"))


class Saved(NamedTuple):
    ok: Literal[True]
    path: str
    place: Inline[Whereabouts]
    findings: list[Finding]


class Updated(NamedTuple):
    ok: Literal[True]
    path: str
    place: Inline[Whereabouts]
    revision: int
    # What the change replaced, if the note doesn't keep it.
    remarks: list[str]
    findings: list[Finding]
    # Present if the note is another's, so that the change awaits its owner.
    claim: ShownClaim | None
    owner: TextOnly[str]
    how_to_confirm: TextOnly[str | None]


class Decided(NamedTuple):
    ok: Literal[True]
    path: str
    claim: ShownClaim


def add(
    slug: str, kind: str, content: Content, *, private: bool | None = None, consent: bool = False
) -> Saved:
    change = _with_more(_change(content, "add"), content, "")
    if "description" not in change:
        raise _misused("add", "a note needs -m DESCRIPTION")
    if kind == "user" and private is False and not consent:
        raise NeedsConsent(slug)
    private = kind == "user" if private is None else private
    with opened() as book:
        change = _with_paths_from_the_top(book, change)
        warnings = screen(book.reader, [slug, *content.texts], is_private=private)
        with book.writing():
            placed = editing.add(book, slug, kind, change, private=private)
            return Saved(True, placed.shown, book.code.whereabouts, warnings)


def update(
    name: str, content: Content, *, shared: bool = False, consent: bool = False, expect: int | None = None
) -> Updated:
    change = _change(content, "update")
    if not change and not shared:
        raise _misused("update", "give something to change")
    with opened() as book, book.writing():
        placed = book.find(name)
        warnings = _screened(book, placed, content, shared)
        change = _with_paths_from_the_top(book, _with_more(change, content, placed.note.text))
        if expect is not None:
            editing.require_revision(book, placed, expect)
        sharing = shared and placed.store.is_private
        if sharing and not consent:
            raise NeedsConsent(name)
        claim = editing.update(book, placed, change) if change else None
        placed = editing.share(book, placed) if sharing else placed
        revision = placed.store.record().revision(placed.note)
        place = book.code.whereabouts
        if claim is None:
            return Updated(
                True, placed.shown, place, revision, book.remarks, warnings, None, placed.note.owner, None
            )
        how = note_command("confirm", book.name_of(placed, placed.note.slug), claim.id)
        return Updated(
            True, placed.shown, place, revision, [], warnings, shown_claim(claim), placed.note.owner, how
        )


def confirm(name: str, claim_id: str | None = None, *, force: bool = False) -> Decided:
    return _decide(name, claim_id, accept=True, force=force)


def reject(name: str, claim_id: str | None = None) -> Decided:
    return _decide(name, claim_id, accept=False, force=False)


def journal(text: str, *, source: str | None = None, private: bool = False) -> Saved:
    if not (entry := as_line(text)):
        raise _misused("journal", "the entry is empty")
    with opened() as book:
        session = sessions.current(book.code.git_dir)
        source = as_line(source or (f"session {session}" if session else book.author[0]))
        warnings = screen(book.reader, [entry, source], is_private=private)
        with book.writing():
            store = book.made_private() if private else book.shared
            book.ready(store)
            path = store.shown(write_entry(store, entry, source))
            return Saved(True, path, book.code.whereabouts, warnings)


def _screened(book: Notebook, placed: Placed, content: Content, is_shared: bool) -> list[Finding]:
    """To share a note is to give all of it. Its own words may then be repeated, and no other note's."""
    old, is_private = [placed.note.description, placed.note.text], placed.store.is_private
    given = content.texts
    if is_shared and is_private:
        given += [placed.note.description] if content.description is None else []
        given += [placed.note.text] if content.text is None else []
    return screen(book.reader, given, carried=old, is_private=is_private and not is_shared)


def _decide(name: str, claim_id: str | None, *, accept: bool, force: bool) -> Decided:
    with opened() as book, book.writing():
        placed = book.find(name)
        claim = editing.decide(book, placed, claim_id and as_line(claim_id), confirm=accept, force=force)
        return Decided(True, placed.shown, shown_claim(claim))


def _change(content: Content, verb: str) -> FieldValues:
    lines = {"description": content.description, "source": content.source}
    change: FieldValues = {name: as_line(line) for name, line in lines.items() if line is not None}
    if change.get("description") == "":
        raise _misused(verb, "the description is empty")
    if content.text is not None:
        change[TEXT] = as_text(content.text)
    if content.tags:
        change["tags"] = _items(content.tags)
    if content.threads:
        change["threads"] = [_key(item.lower()) for item in _items(content.threads)]
    if content.paths:
        change["paths"] = [glob for glob in map(as_line, content.paths) if glob not in ("", "none")]
    if content.expires is not None:
        expires = as_line(content.expires)
        if expires != "none" and not is_date(expires):
            raise CannotJudge(f"`{expires}` is not a real date as YYYY-MM-DD", "write --expires 2027-01-31")
        change["expires"] = None if expires == "none" else expires
    if content.pin is not None:
        change["pinned"] = today() if content.pin else None
    return change


def _with_more(change: FieldValues, content: Content, text: str) -> FieldValues:
    if not content.more:
        return change
    return change | {TEXT: as_text("\n\n".join([str(change.get(TEXT, text)), *content.more]))}


def _with_paths_from_the_top(book: Notebook, change: FieldValues) -> FieldValues:
    """Agents know files by their absolute paths, which match nothing and tell of this machine."""
    if not isinstance(globs := change.get("paths"), list):
        return change
    return change | {"paths": [path_in(book.reader, one) if os.path.isabs(one) else one for one in globs]}


def _items(given: Sequence[str]) -> list[str]:
    return [item for value in given for part in value.split(",") if (item := as_line(part))]


def _key(written: str) -> str:
    if not as_key(written):
        raise CannotJudge(f"`{written}` is not a key: {SHAPE}", "handover threads")
    return written


def _misused(verb: str, cause: str) -> CannotJudge:
    return CannotJudge(cause, note_command(verb, options=["--help"]))

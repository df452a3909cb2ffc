"""Who changed what in a note. The log says who and when, and git has the values and the edits by hand."""

import datetime
from collections.abc import Iterator
from contextlib import suppress
from typing import Literal, NamedTuple, cast

from handover.base.errors import Malformed
from handover.base.formatting import is_flattened
from handover.base.results import TextOnly
from handover.chain.notes.history import NoteStep
from handover.git import files, walk
from handover.notes.note import TEXT, Note
from handover.notes.notebook import Notebook, Placed
from handover.notes.record import Act, Record, differences, read_act, seconds

Kind = Literal["add", "update", "claim", "confirm", "reject", "merge", "fold", "archive", "share", "edit"]


class FieldChange(NamedTuple):
    field: str
    # Absent where git doesn't hold the value, as when one commit has two changes of the field.
    before: str | None = None
    after: str | None = None


class NoteEvent(NamedTuple):
    # `edit` is a change with no line in the log, and `fold` is a merge of this note into another.
    act: Kind
    time: str | None
    who: str | None
    # Present if it made one.
    revision: int | None
    commit: str | None
    changes: list[FieldChange]
    summary: TextOnly[str]


class _Version(NamedTuple):
    """The note in a commit or, with no `commit`, in the work tree."""

    commit: str | None
    changes: list[FieldChange]
    fingerprint: str
    # Whether it has more of a purge's blanks than its parents, even if only in its earlier texts.
    blanks: bool
    time: str | None = None
    who: str | None = None


def events_of(book: Notebook, placed: Placed, record: Record) -> list[NoteEvent]:
    """Oldest first, with uncommitted edits and open claims last."""
    acts = record.acts(placed.note)
    steps = [] if placed.store.is_private else book.reader.as_written().note_steps
    commits = _commits_of_acts(steps)
    known: dict[Act, list[FieldChange]] = {}
    edits = []
    for version in [] if placed.store.is_private else _versions(book, placed, steps, record, commits):
        writers = [act for act in acts if commits.get(act.identity) == version.commit]
        unlogged = []
        for change in version.changes:
            authors = _authors(change.field, version, writers)
            if not authors:
                unlogged.append(change)
            elif len(authors) == 1:
                known.setdefault(authors[0], []).append(change)
        if unlogged:
            summary = "edit with no line in the log" + (", not committed" if not version.commit else "")
            edits.append(
                NoteEvent("edit", version.time, version.who, None, version.commit, unlogged, summary)
            )
    events = [*_logged_events(acts, known, commits), *edits]
    events.sort(key=lambda event: seconds(event.time) if event.time else float("inf"))
    return events + list(_open_claims(placed.note))


def _logged_events(
    acts: list[Act], known: dict[Act, list[FieldChange]], commits: dict[object, str]
) -> Iterator[NoteEvent]:
    revision = 1
    for act in acts:
        revision += act.writes and act.verb != "add"
        values = {change.field: change for change in known.get(act, [])}
        changes = [values.get(name, FieldChange(name)) for name in act.fields or values]
        number = 1 if act.verb == "add" else revision if act.writes else None
        summary = act.summary if act.other else act.summary.removesuffix(f" {act.path}").removesuffix(" on")
        yield NoteEvent(
            cast(Kind, act.verb), act.time, act.who, number, commits.get(act.identity), changes, summary
        )


def _authors(field: str, version: _Version, acts: list[Act]) -> list[Act]:
    """Of the acts logged with a version, those that may have set this field as it stands there."""
    prints = {act.fingerprint if act.writes else None for act in acts if act.writes or act.verb == "fold"}
    if (
        field in ("description", TEXT)
        and not version.blanks
        and prints.isdisjoint({None, version.fingerprint})
    ):
        return []
    return [
        act
        for act in acts
        if act.verb in ("add", "fold") or (act.writes and (act.fields is None or field in act.fields))
    ]


def changed_without_a_line(book: Notebook, notes: list[Note], record: Record) -> list[Note]:
    """Those of these shared notes whose text is not the one that the log last told of."""
    notes = [note for note in notes if not record.may_be_purged(note) and not is_flattened(note.data)]
    logged = {note.path: record.fingerprints(note) for note in notes}
    logged |= _fingerprints_in_git(book, [note for note in notes if not logged[note.path]], record)
    return [note for note in notes if logged[note.path] and note.fingerprint not in logged[note.path]]


def _fingerprints_in_git(book: Notebook, notes: list[Note], record: Record) -> dict[str, set[str]]:
    """Where the log has none: each note as committed with its last line, or else as first committed."""
    steps = book.reader.as_written().note_steps if notes else []
    commits = _commits_of_acts(steps)
    last_lines = {
        note.path: commits.get(act.identity) for note in notes for act in record.acts(note) if act.writes
    }
    paths, blobs = {note.path for note in notes}, {}
    for _, sha, (_, written, created, _) in steps:
        for path in paths & written.keys():
            if written[path] and (last_lines[path] == sha if path in last_lines else path in created):
                blobs[path] = written[path] or ""
    contents = dict(book.reader.store.contents(blobs.values()))
    then = {path: _readable(path, contents.get(blob, b"")) for path, blob in blobs.items()}
    return {path: {note.fingerprint} for path, note in then.items() if note}


def _commits_of_acts(steps: list[NoteStep]) -> dict[object, str]:
    """The first to hold each. A formatter or a purge may since have written its line anew."""
    return {
        act.identity: sha
        for _, sha, (_, _, _, logged) in reversed(steps)
        for act in filter(None, map(read_act, logged))
    }


def _versions(
    book: Notebook, placed: Placed, steps: list[NoteStep], record: Record, commits: dict[object, str]
) -> list[_Version]:
    note, repository = placed.note, book.repository
    path = note.fields.text("origin") if note.is_archived else note.path
    # Where it was added, with None for the work tree. What had its path until then was another note.
    starts = {commits.get(act.identity) for act in record.acts(note) if act.verb == "add"}
    paths: dict[str, str] = {}
    for _, sha, (folder, written, created, _) in [] if None in starts else steps:
        if note.is_archived and note.path in created:
            break
        if path in created or (sha in starts and written.get(path)):
            paths.clear()
        if written.get(path):
            paths[sha] = f"{folder}/{path}"
    changes, versions = walk.changes_of(repository, paths), []
    for commit in walk.messages_of(repository, paths):
        time = datetime.datetime.fromtimestamp(commit.time).astimezone().isoformat()
        for changed, blob, parents in changes.get(commit.sha, ()):
            if changed == paths[commit.sha] and (after := _at(book, path, blob)):
                earlier = [] if commit.sha in starts else [_at(book, path, parent) for parent in parents]
                version = _version(commit.sha, earlier, after)
                versions.append(version._replace(time=time, who=f"{commit.author} <{commit.email}>"))
    if not note.is_archived:
        in_git = f"{book.folder}/{note.path}"
        heads = (files.in_commit(repository, sha, in_git)() for sha in book.reader.parents)
        committed = [_at(book, path, head[in_git]) for head in heads if in_git in head]
        versions.append(_version(None, [] if None in starts else committed, note))
    return _without_purged(versions) if record.has_purge else versions


def _without_purged(versions: list[_Version]) -> list[_Version]:
    """A purge doesn't reach git, but what it took out must not show here: no value up to it does."""
    hidden = max((number for number, version in enumerate(versions, 1) if version.blanks), default=0)

    def without_values(version: _Version) -> _Version:
        changes = (c for c in version.changes if not (version.blanks and "purged" in (c.after or "")))
        return version._replace(changes=[FieldChange(change.field) for change in changes])

    return [*map(without_values, versions[:hidden]), *versions[hidden:]]


def _version(commit: str | None, parents: list[Note | None], after: Note) -> _Version:
    blanks = (
        after.data.count(b"purged") > (parent.data.count(b"purged") if parent else 0) for parent in parents
    )
    is_renamed = not parents and "purged" in after.path
    return _Version(commit, _changes(parents, after), after.fingerprint, is_renamed or any(blanks))


def _changes(parents: list[Note | None], after: Note) -> list[FieldChange]:
    """What differs from every parent, so a merge shows only what it changed itself."""
    values = after.values()
    earlier = [parent.values() for parent in parents if parent]
    if not earlier:
        return [] if parents else [FieldChange(name, None, value) for name, value in values.items() if value]
    changed = [differences(before, values) for before in earlier]
    names = (name for name in values if all(name in found for found in changed))
    return [FieldChange(name, earlier[0][name], values[name]) for name in names]


def _open_claims(note: Note) -> Iterator[NoteEvent]:
    for claim in note.claims:
        if claim.id in note.claim_files:
            changes = [FieldChange(name, None, value) for name, value in claim.values().items()]
            yield NoteEvent("claim", claim.on, claim.by, None, None, changes, f"claim {claim.id}, open")


def _at(book: Notebook, path: str, blob: str | None) -> Note | None:
    return next(
        (_readable(path, data) for _, data in book.reader.store.contents([blob] if blob else [])), None
    )


def _readable(path: str, data: bytes) -> Note | None:
    with suppress(Malformed):
        return None if is_flattened(data) else Note(path, data)
    return None

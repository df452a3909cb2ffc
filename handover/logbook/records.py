"""The logbook's records, one to a line. Commands write JSON, and `hooks/record.sh` writes its own shape."""

import os
import re
from collections.abc import Iterator
from typing import TYPE_CHECKING, Any, NamedTuple

from handover.base.keys import as_key
from handover.chain.change import Change
from handover.chain.commit import Commit
from handover.document.items import ItemChange
from handover.git import commit_text
from handover.message.reading import keys_named

if TYPE_CHECKING:
    from handover.document.front_matter import FrontMatter

# What a change is, if it is no command's: an edit by hand, or an answer to an orphan.
EDIT, TAKING_IN, DISMISSAL = "edit", "taking in", "dismissal"
# Why records no longer count.
UNDONE, DELETED, ANSWERED, FINAL = "undone", "deleted", "answered", "final"

# What the hook puts for a newline, and before each commit.
_NEWLINE, _NEXT_COMMIT = "\x1f", "\x1e(?=[0-9a-f]{40,64}\x1f)"


class ChangeRecord(NamedTuple):
    """One change to one thread, and where it was typed."""

    id: str
    command: str
    worktree: str
    branch: str | None
    change: Change
    # The commits of its branch that were about its thread by then.
    work: tuple[str, ...] = ()
    role: str | None = None
    # The orphans that it takes in or dismisses.
    orphans: tuple[str, ...] = ()
    # For an edit: the draft that it was made in, if `new` wrote that.
    draft: str | None = None
    # A checksum of each remark that its command has printed.
    told: tuple[int, ...] = ()


class HandoverRecord(NamedTuple):
    """A handover as it was last written here, and the records that it took."""

    id: str
    worktree: str
    branch: str | None
    time: int
    path: str
    title: str
    prose: str
    # Empty if it isn't known.
    markdown: str
    # Its first fields, by which it is known if it is renamed.
    front: str
    took: tuple[str, ...]
    # The keys that it changed.
    keys: tuple[str, ...]
    # The blobs of its file that commits held already, and which so don't hold this.
    older: tuple[str, ...] = ()
    told: tuple[int, ...] = ()


class Ended(NamedTuple):
    why: str
    ids: tuple[str, ...]
    # For those that were taken back: their keys and handovers, as `lookup` names them.
    names: tuple[str, ...] = ()


class Pushed(NamedTuple):
    branch: str
    # In nanoseconds. None once the default branch has been fetched after the branch vanished.
    time: int | None


class Committed(NamedTuple):
    worktree: str
    branch: str | None
    # Each with its tree.
    commits: list[tuple[Commit, str]]
    # For an amend or a rebase, what each old commit became. None for an ordinary commit.
    rewritten: dict[str, str] | None


Record = ChangeRecord | HandoverRecord | Ended | Pushed | Committed

_KINDS: dict[str, Any] = {"typed": ChangeRecord, "written": HandoverRecord, "ended": Ended, "pushed": Pushed}
_NAMES = {kind: name for name, kind in _KINDS.items()}


def new_id() -> str:
    return os.urandom(8).hex()


def is_a_change(name: str) -> bool:
    """A change's id is its command's and a number."""
    return "." in name


def as_line(records: list[Record]) -> bytes:
    """One line for them all, so that a command is recorded whole or not at all."""
    import json

    rows = [{"kind": _NAMES[type(record)], **_fields(record)} for record in records]
    return json.dumps(rows, ensure_ascii=False, separators=(",", ":")).encode(errors="backslashreplace")


def _fields(value: Record | Change) -> dict[str, object]:
    usual = value._field_defaults
    fields = {
        name: part for name, part in value._asdict().items() if name not in usual or part != usual[name]
    }
    if isinstance(value, ChangeRecord):
        fields["change"] = _fields(value.change._replace(is_fresh=False))
    return fields


def read_line(line: bytes) -> list[Record]:
    """Raises ValueError if it is damaged."""
    text = line.decode(errors="surrogateescape").strip("\r\n")
    if not text.strip():
        return []
    if text.startswith(("commit ", "rewrite ")):
        return [_from_hook(text)]
    import json

    try:
        return [_checked(_KINDS[row.pop("kind")], row) for row in json.loads(text)]
    except (TypeError, KeyError, AttributeError, RecursionError) as error:
        raise ValueError from error


def readable(line: bytes) -> list[Record]:
    """None of a damaged line."""
    try:
        return read_line(line)
    except ValueError:
        return []


def change_from(row: dict[str, Any]) -> Change:
    """Raises ValueError or TypeError if it is damaged."""
    change: Change = _checked(Change, row)
    if as_key(change.key) != change.key:
        raise ValueError
    return change


def _checked(kind: Any, row: dict[str, Any]) -> Any:
    return kind(**{name: _value(kind.__annotations__[name], value) for name, value in row.items()})


def _value(kind: Any, value: Any) -> Any:
    if kind is Change:
        return change_from(value)
    if kind is ItemChange:
        return ItemChange(*(_value(tuple[str, ...], part) for part in value))
    if isinstance(value, list) and getattr(kind, "__origin__", None) is tuple:
        return tuple(_value(kind.__args__[0], part) for part in value)
    if not isinstance(value, kind):
        raise TypeError
    return value


def _from_hook(text: str) -> Committed:
    head, *listed = re.split(_NEXT_COMMIT, text)
    name, worktree, ref, *pairs = head.replace(_NEWLINE, " ").split()
    branch = ref.removeprefix("refs/heads/") if ref.startswith("refs/heads/") else None
    rewritten = dict(zip(pairs[::2], pairs[1::2], strict=True)) if name == "rewrite" else None
    return Committed(worktree, branch, list(_commits(listed)), rewritten)


def _commits(listed: list[str]) -> Iterator[tuple[Commit, str]]:
    for part in listed:
        text = commit_text.decoded(part.encode(errors="surrogateescape"))
        sha, tree, parents, time, author, message = text.replace(_NEWLINE, "\n").split("\n", 5)
        yield Commit(sha, parents.split(), int(time or 0), author, "", message, keys_named(message)), tree


def without_term(line: bytes, term: re.Pattern[str], instead: str) -> bytes:
    """The line with a term taken out of all that people wrote. Ids, branches and paths stay."""
    records = readable(line)
    if records and not isinstance(records[0], Committed):
        clean = [_without_term(record, term, instead) for record in records]
        return line if clean == records else as_line(clean)
    # A commit's author and message come after its four other fields.
    written = rf"(?<=\x1e)((?:[0-9a-f ]*\x1f){{4}})(.*?)(?={_NEXT_COMMIT}|$)" if records else "()(.+)"

    def cleaned(found: re.Match[str]) -> str:
        return found[1] + term.sub(instead, found[2].replace(_NEWLINE, "\n")).replace("\n", _NEWLINE)

    return re.sub(written, cleaned, line.decode(errors="surrogateescape")).encode(errors="surrogateescape")


def _without_term(record: Record, term: re.Pattern[str], instead: str) -> Record:
    def clean(value: Any) -> Any:
        return tuple(map(clean, value)) if isinstance(value, tuple) else value and term.sub(instead, value)

    def clean_key(key: str) -> str:
        return term.sub("purged", key)

    if isinstance(record, HandoverRecord):
        texts = {name: clean(getattr(record, name)) for name in ("title", "prose", "markdown", "front")}
        return record._replace(keys=tuple(map(clean_key, record.keys)), **texts)
    if isinstance(record, ChangeRecord):
        change = record.change
        texts = {n: clean(getattr(change, n)) for n in ("text", "append", "seen", "seen_step", "seen_items")}
        change = change._replace(key=clean_key(change.key), items=ItemChange(*clean(change.items)), **texts)
        return record._replace(change=change)
    if isinstance(record, Ended):
        return record._replace(
            names=tuple(name if name[0] == "/" else clean_key(name) for name in record.names)
        )
    return record


def front_of(front: "FrontMatter") -> str:
    """As a `HandoverRecord` holds it."""
    return "\n".join([" ".join(front.follows), *(field or "" for field in front[1:4])])

"""A work tree's unwritten changes, in `.handover/`: outside `.git`, which may be read-only, and ignored."""

import os
from collections.abc import Callable
from contextlib import suppress
from typing import Any, NamedTuple, TypeVar

from handover.base.config import FORMAT
from handover.base.errors import CannotJudge
from handover.base.formatting import as_json
from handover.base.keys import as_key
from handover.base.text import OVER_LIMIT, SIZE_LIMIT
from handover.chain.change import Change
from handover.document.items import ItemChange
from handover.git.repository import Repository
from handover.system import disk, local_state, portable

FOLDER = ".handover"

# The copies of drafts, from the git directory and, where that is read-only, from the top.
DRAFTS_IN_GIT = f"{local_state.FOLDER}/drafts.json"
DRAFTS_IN_WORK_TREE = f"{FOLDER}/drafts.json"

_FILE = f"{FOLDER}/unwritten.json"
_IGNORE = f"{FOLDER}/.gitignore"

_Value = TypeVar("_Value")


class Unwritten(NamedTuple):
    # Oldest first.
    changes: list[Change]
    # The marks of the remarks that the commands which made them have printed already.
    told: list[int]


def may_be_any(repository: Repository) -> bool:
    places = (
        (repository.top, _FILE),
        (repository.top, DRAFTS_IN_WORK_TREE),
        (repository.git_dir, DRAFTS_IN_GIT),
    )
    return any(os.path.lexists(os.path.join(*place)) for place in places)


def read(top: str) -> Unwritten:
    def parsed(stored: dict[str, Any]) -> Unwritten:
        return Unwritten(list(map(change_from, stored["changes"])), list(stored.get("told", ())))

    is_there = os.path.lexists(os.path.join(top, _FILE))
    return (load(disk.inside(top, _FILE), parsed) if is_there else None) or Unwritten([], [])


def load(path: str, parsed: Callable[[dict[str, Any]], _Value]) -> _Value | None:
    """None if `new` has just removed the file."""
    import json

    shown = portable.path_from(os.curdir, path)
    try:
        with open(path, "rb") as file:
            stored = json.load(file)
        if stored["format"] > FORMAT:
            raise CannotJudge(f"{shown} was written by a newer version", "upgrade handover")
        return parsed(stored)
    except FileNotFoundError:
        return None
    except (ValueError, TypeError, KeyError, AttributeError, RecursionError):
        mend = "handover new --discard  # once you have copied what you need"
        raise CannotJudge(f"{shown} is damaged", mend) from None


def change_from(row: dict[str, Any]) -> Change:
    items = ItemChange(*map(tuple, row["items"]))
    change = Change(**row)._replace(items=items, time=int(row["time"]))
    require_texts(change.text, change.append, change.base, change.seen, change.day, *items.clear, *items.add)
    if as_key(str(change.key)) != change.key:
        raise ValueError
    return change


def require_texts(*values: object) -> None:
    if not all(isinstance(value, str | None) for value in values):
        raise TypeError


def row_of(change: Change) -> dict[str, object]:
    """Without the fields that have their usual value: an older version would take some for damage."""
    usual = Change._field_defaults
    fields = change._asdict().items()
    return {name: value for name, value in fields if name in ("items", "time") or value != usual.get(name)}


def changed_keys(top: str) -> list[str]:
    return list(dict.fromkeys(change.key for change in read(top).changes))


def write(top: str, unwritten: Unwritten) -> None:
    """The writer must hold the work tree's lock."""
    if not unwritten.changes:
        remove_ignored(top, _FILE)
        return
    rows = list(map(row_of, unwritten.changes))
    data = as_json({"format": FORMAT, "changes": rows, "told": unwritten.told}).encode()
    if len(data) > SIZE_LIMIT:
        raise CannotJudge(
            f"the file of unwritten changes {OVER_LIMIT}", "shorten the text, or first run: handover new"
        )
    write_ignored(top, _FILE, data)


def write_ignored(top: str, path: str, data: bytes) -> None:
    """`path` is in FOLDER."""
    if not os.path.exists(ignore := disk.inside(top, _IGNORE)):
        disk.write_file(ignore, b"*\n")
    disk.write_file(disk.inside(top, path), data)


def remove_ignored(top: str, path: str) -> None:
    """FOLDER goes with its last file."""
    if not os.path.lexists(os.path.join(top, path)):
        return
    portable.remove(disk.inside(top, path))
    folder = disk.inside(top, FOLDER)
    with suppress(OSError):
        if os.listdir(folder) == [os.path.basename(_IGNORE)]:
            portable.remove(os.path.join(top, _IGNORE))
            os.rmdir(folder)

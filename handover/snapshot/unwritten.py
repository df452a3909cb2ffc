"""A work tree's unwritten changes, in `.handover/`: outside `.git`, which may be read-only, and ignored."""

import os
from contextlib import suppress
from typing import Any

from handover import disk, portable
from handover.base.config import FORMAT
from handover.base.errors import CannotJudge
from handover.base.formatting import as_json
from handover.base.keys import as_key
from handover.base.text import OVER_LIMIT, SIZE_LIMIT
from handover.chain.unwritten import Change
from handover.document.items import ItemChange

FOLDER = ".handover"

_FILE = f"{FOLDER}/unwritten.json"
_IGNORE = f"{FOLDER}/.gitignore"


def read(top: str) -> list[Change]:
    """Oldest first."""
    if not os.path.lexists(os.path.join(top, _FILE)):
        return []
    import json

    try:
        stored = json.loads(disk.read_file(disk.inside(top, _FILE)))
        if stored["format"] > FORMAT:
            raise CannotJudge(f"{_FILE} was written by a newer version", "upgrade handover")
        return list(map(_change, stored["changes"]))
    except FileNotFoundError:  # `new` has just cleared them
        return []
    except (ValueError, TypeError, KeyError):
        raise CannotJudge(
            f"{_FILE} is damaged", "handover new --discard  # once you have copied what you need"
        ) from None


def _change(row: dict[str, Any]) -> Change:
    items = ItemChange(*map(tuple, row["items"]))
    change = Change(**row)._replace(items=items, time=int(row["time"]))
    texts = (change.text, change.append, change.base, change.seen, *items.clear, *items.add)
    if as_key(str(change.key)) != change.key or not all(isinstance(text, str | None) for text in texts):
        raise ValueError
    return change


def changed_keys(top: str) -> list[str]:
    return list(dict.fromkeys(change.key for change in read(top)))


def write(top: str, changes: list[Change]) -> None:
    """The writer must hold the work tree's lock."""
    data = as_json({"format": FORMAT, "changes": [change._asdict() for change in changes]}).encode()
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


def clear(top: str) -> None:
    if not os.path.lexists(os.path.join(top, _FILE)):
        return
    portable.remove(disk.inside(top, _FILE))
    folder = disk.inside(top, FOLDER)
    with suppress(OSError):
        if os.listdir(folder) == [os.path.basename(_IGNORE)]:
            portable.remove(os.path.join(top, _IGNORE))
            os.rmdir(folder)

"""What earlier releases stored in another form. Each function is called once for each old file."""

import hashlib
import json
import marshal
import os
import zlib
from collections.abc import Iterator
from typing import Any

from handover.chain.change import CLOSE, Change
from handover.document.entry import Entry
from handover.document.front_matter import FrontMatter
from handover.git.repository import Repository
from handover.logbook import records
from handover.logbook.records import ChangeRecord, HandoverRecord, Record, front_of
from handover.logbook.worktrees import KnownWorktree
from handover.system import disk, local_state

_DAMAGE = (ValueError, TypeError, KeyError, AttributeError, RecursionError)


def settings_backup(git_dir: str, name: str) -> bytes | None:
    """Version 0.2 kept its text in a list, and 0.1 behind a line and a checksum, in `marshal`'s form."""
    match local_state.recall(git_dir, name):
        case [str(text)]:
            return text.encode()
    stored = (disk.read_if_there(os.path.join(git_dir, local_state.FOLDER, name)) or b"").partition(b"\n")[2]
    checksum, data = stored[:4], stored[4:]
    match marshal.loads(data) if data and checksum == zlib.crc32(data).to_bytes(4) else None:
        case [bytes(content)]:
            return content
    return None


def logbook_lines(data: bytes, tree: KnownWorktree) -> list[bytes]:
    """From `unwritten.json` or `drafts.json`. What can't be understood stays as a damaged line."""
    try:
        stored = json.loads(data)
        rows = list(stored.get("changes") or stored.get("drafts") or ())
    except _DAMAGE:
        return [data]
    branch, lines = Repository(tree.top or tree.git_dir).branch, []
    entries: dict[str, Entry] = {}
    # The same each time, so that a run which is killed, or can't write, repeats nothing.
    stem = hashlib.sha256(tree.git_dir.encode(errors="replace") + data).hexdigest()[:12]
    for number, row in enumerate(rows):
        name = f"{stem}{number:04x}"
        try:
            if "changes" in stored:
                told = tuple(stored.get("told", ())) if number == 0 else ()
                found: list[Record] = [
                    ChangeRecord(f"{name}.0", name, "", branch, _change(row, entries), told=told)
                ]
            else:
                found = list(_draft(row, name, branch))
            lines.append(records.as_line(found))
        except _DAMAGE:
            lines.append(json.dumps({"damaged": row}, ensure_ascii=False).encode(errors="replace"))
    return lines


def _change(row: dict[str, Any], entries: dict[str, Entry]) -> Change:
    """Its `seen` is the text from before all the changes. `entries` has each text as they have left it."""
    change = records.change_from({**row, "time": int(row["time"])})
    before = entries.setdefault(change.key, Entry(change.key, change.seen or ""))
    if change.verb == CLOSE:
        return change._replace(seen=change.seen and before.markdown)
    entries[change.key] = change.applied_to(before)
    return change.made_on(before) if before.markdown else change


def _draft(row: dict[str, Any], name: str, branch: str | None) -> Iterator[Record]:
    follows, date, author, base = row["front"]
    front = FrontMatter(tuple(follows), date, author, base)
    entries: dict[str, Entry] = {}
    made = (_change(one, entries) for one in row["changes"])
    changes = [
        ChangeRecord(f"{name}.{number}", name, "", branch, change) for number, change in enumerate(made)
    ]
    yield from changes
    took, keys = tuple(one.id for one in changes), tuple({one.change.key: None for one in changes})
    texts = (row["path"], row["title"], row["prose"], "", front_of(front))
    yield HandoverRecord(name, "", branch, front.time or 0, *texts, took, keys)

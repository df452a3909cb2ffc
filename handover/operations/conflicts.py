"""What `sync` makes of a file that two machines changed. It never asks."""

from contextlib import suppress
from typing import Any

import yaml

from handover.base import shell
from handover.base.config import CONFIG_FILE
from handover.base.errors import Malformed
from handover.git.syncing import Conflict, merged_lines
from handover.notes.merging import with_both_texts
from handover.notes.note import Note
from handover.notes.store import is_note
from handover.snapshot.reader import Reader


def resolved(reader: Reader, remarks: list[str], conflict: Conflict) -> bytes | None:
    """None deletes the file. What the user should know is added to `remarks`."""
    path, base, ours, theirs = conflict
    if ours is None or theirs is None:
        return theirs if ours is None else ours
    if (merged := merged_lines(reader.repository, conflict)) is not None:
        return merged
    config, shown = reader.config, reader.repository.shown(path)
    if path == CONFIG_FILE:
        remarks.append(f"two machines changed {shown}. Where both set a field, this machine's value stays")
        settings = (yaml.load(data or b"", yaml.BaseLoader) for data in (base, ours, theirs))
        return yaml.safe_dump(_merged_settings(*settings), sort_keys=False, allow_unicode=True).encode()
    if config.is_handover(path):
        log = shell.command("git", "-C", reader.repository.top, "log", "-p", "--full-history", "--", path)
        remarks.append(f"two machines edited {shown}. This machine's version stays. For the other: {log}")
        return ours
    if config.memory and is_note(path.removeprefix(f"{config.memory['directory']}/")):
        with suppress(Malformed):
            merged = with_both_texts(*(Note(path, data or b"") for data in (base, ours, theirs)))
            remarks.append(f"two machines changed {shown}, so it has both texts")
            return merged
    return merged_lines(reader.repository, conflict, keep_both=True)


def _merged_settings(base: Any, ours: Any, theirs: Any) -> Any:
    if not (isinstance(ours, dict) and isinstance(theirs, dict)):
        return theirs if ours == base else ours
    before = base if isinstance(base, dict) else {}
    values = {
        name: _merged_settings(before.get(name), ours.get(name), theirs.get(name)) for name in ours | theirs
    }
    return {name: value for name, value in values.items() if value is not None}

"""The first configuration of a repository."""

import json
import os
import re

from handover.base.config import CONFIG_FILE, FORMAT
from handover.git import walk
from handover.git.refs import default_branch
from handover.snapshot.reader import Reader
from handover.system import disk, portable
from handover.system.progress import progress


@progress("searching history")
def write_config(reader: Reader) -> str | None:
    """Says what it did, or None if there is a configuration already."""
    if reader.config_on_disk() is not None:
        return None
    path = os.path.join(reader.repository.top, CONFIG_FILE)
    if earlier := _held_by_history(reader):
        disk.write_file(path, earlier)
        return f"restored {CONFIG_FILE} from history"
    branch = default_branch(reader.repository, None)
    lines = [f"format: {FORMAT}", f"directory: {portable.as_spelt(reader.repository.top, 'handovers')}"]
    lines.append(
        f"default_branch: {branch if re.fullmatch(r'[a-z][a-z0-9/._-]*', branch) else json.dumps(branch)}"
    )
    if reader.parents and not _names_threads(reader):
        lines.append(f"since: {reader.parents[0]}")
    disk.write_file(path, "".join(f"{line}\n" for line in lines).encode())
    return f"wrote {CONFIG_FILE}"


def _held_by_history(reader: Reader) -> bytes | None:
    """Writing a fresh one would move `since` up, and so forget every thread."""
    places = ["", *reader.parents]
    if reader.parents:
        changers = walk.ids_touching(reader.repository, reader.parents, CONFIG_FILE, merges=True, most=5)
        places += [f"{sha}{step}" for sha in changers for step in ("", "^")]
    blob = next(filter(None, map(reader.store.config_blob, places)), None)
    return reader.store.bytes_of(blob) if blob else None


def _names_threads(reader: Reader) -> bool:
    return any(commit.keys for commit in walk.with_thread_lines(reader.repository, reader.parents))

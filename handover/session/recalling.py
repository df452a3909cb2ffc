"""What the hook `file-touched` adds to a tool's result."""

import os
import zlib

from handover.base.secrets import without_certain
from handover.boot.section import LEGEND, name, record
from handover.logbook.upcoming import current
from handover.recall import index
from handover.recall.about_files import Recall
from handover.snapshot.cache import values
from handover.snapshot.reader import Reader
from handover.system.locks import locked

_AT_A_TIME = 3
_HEADING = "handover: earlier sessions learned this about a file that you have just used."


def news(reader: Reader, event: dict[str, object]) -> str | None:
    """Each thing is said once in a session."""
    git_dir, session = reader.code.repository.git_dir, index.session_of(event)
    paths, recall = index.touched(event, reader.code.repository.top), Recall(reader, current(reader))
    recall.keep_index()
    known = recall.unasked(paths) if reader.config.recall else []
    folder = os.path.join(git_dir, values.FOLDER)
    os.makedirs(folder, exist_ok=True)
    # An agent may run several tools at once.
    with locked(folder):
        told = index.told(git_dir, session)
        fresh = [one for one in known if zlib.crc32(one.identity.encode()) not in told]
        told.update(zlib.crc32(one.identity.encode()) for one in fresh[:_AT_A_TIME])
        index.keep_told(git_dir, session, told if fresh[_AT_A_TIME:] else told.union(paths))
    if not fresh:
        return None
    lines = record(*(f"{name(one.path)}: {one.text}" for one in fresh[:_AT_A_TIME]))
    return without_certain("\n".join([f"{_HEADING} {LEGEND}", *lines, "For more: `handover why FILE`"]))

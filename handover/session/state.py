"""What the hooks remember of each running session, in the private folder."""

import json
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

from handover.snapshot import private
from handover.system import disk
from handover.system.locks import locked
from handover.transcripts.archive import file_name

State = dict[str, Any]

# Twice as long as agents keep a transcript.
_FORGOTTEN_AFTER = 60 * 86400


@contextmanager
def state_of(folder: Path, session_id: str) -> Iterator[State]:
    """Under a lock: an agent that runs another's hooks as well as its own runs two at once."""
    path = _path(folder, session_id)
    with private.owner_only():
        path.parent.mkdir(exist_ok=True)
        with locked(path.parent):
            state = _read(path)
            before = json.dumps(state)
            yield (state := state or {"id": session_id, "started": int(time.time())})
            if (after := json.dumps(state)) != before:
                disk.write_file(str(path), after.encode())


def known_transcripts(folder: Path) -> dict[Path, tuple[str, str]]:
    """Each one's session and agent. Known from the start, in case it crashes in its first turn."""
    known = {}
    for path in folder.glob("sessions/*.json"):
        with suppress(FileNotFoundError):
            if time.time() - path.stat().st_mtime > _FORGOTTEN_AFTER:
                path.unlink()
            elif (state := _read(path)).get("transcript"):
                known[Path(state["transcript"])] = (state["id"], state["agent"])
    return known


def _read(path: Path) -> State:
    try:
        return dict(json.loads(path.read_bytes()))
    except (FileNotFoundError, ValueError, TypeError):
        return {}


def has_state(folder: Path, session_id: str) -> bool:
    return _path(folder, session_id).exists()


def _path(folder: Path, session_id: str) -> Path:
    return folder / "sessions" / f"{file_name(session_id)}.json"

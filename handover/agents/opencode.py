"""opencode. It has plugins in place of hooks, and a database in place of transcript files."""

from __future__ import annotations

import json
import os
from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING, Any

from handover.agents.shared import records
from handover.agents.shared.agent import Agent, TranscriptReader
from handover.agents.shared.records import Part, Record, flat, said, text_at
from handover.base.errors import CannotJudge
from handover.system import disk

if TYPE_CHECKING:
    from pathlib import Path

_DATABASE = "opencode.db"
# Beside the database: each session as a file, for the archive to save.
_EXPORTS = "handover"
_PARTS = """
    SELECT strftime('%Y-%m-%dT%H:%M:%fZ', part.time_created / 1000.0, 'unixepoch'), message.data, part.data
    FROM part JOIN message ON message.id = part.message_id
    WHERE part.session_id = ? ORDER BY message.time_created, message.id, part.id
"""


def _query(database: Path, query: str, *values: str) -> Iterator[Any]:
    import sqlite3
    from contextlib import closing

    if not database.exists():
        return
    try:
        with closing(sqlite3.connect(f"{database.absolute().as_uri()}?mode=ro", uri=True)) as connection:
            yield from connection.execute(query, values)
    except sqlite3.Error as error:
        raise CannotJudge(f"{database} can't be read: {error}", "check opencode's version") from None


def _lines(database: Path, session: str) -> Iterator[bytes]:
    """One for each part. Those that are still changing are left out, so that the file only grows."""
    for time, message, data in _query(database, _PARTS, session):
        role, part = json.loads(message).get("role"), json.loads(data)
        is_running = text_at(part, "state", "status") in ("pending", "running")
        is_streaming = role == "assistant" and part.get("time", {}).keys() == {"start"}
        if not (is_running or is_streaming or part.get("type") in ("step-start", "step-finish")):
            record = {"sessionID": session, "timestamp": time, "role": role, "part": part}
            yield json.dumps(record, ensure_ascii=False).encode(errors="backslashreplace") + b"\n"


def _export(database: Path, session: str, path: Path, subagents: Path) -> None:
    """The file bears the time of the session's last change, which tells whether it is up to date."""
    for (changed,) in _query(database, "SELECT max(time_updated) FROM part WHERE session_id = ?", session):
        if changed is None:  # deleted in opencode, so no copy may stay in its folder
            for copy in (path, *path.with_suffix("").glob("*.jsonl")):
                copy.unlink(missing_ok=True)
        elif not path.exists() or path.stat().st_mtime_ns != changed * 10**6:
            disk.write_file(str(path), b"".join(_lines(database, session)), mode=0o600)
            os.utime(path, ns=(changed * 10**6,) * 2)
    for (child,) in _query(database, "SELECT id FROM session WHERE parent_id = ?", session):
        _export(database, child, subagents / f"{child}.jsonl", subagents)


class _Reader(TranscriptReader):
    def read(self, line: int, record: Record) -> list[Part] | None:
        part = record.get("part")
        kind, text = text_at(part, "type"), text_at(part, "text")
        if not isinstance(part, dict) or kind not in ("text", "reasoning", "tool"):
            return None
        if kind == "reasoning":
            return [(records.THINKING, text)]
        if kind == "text":
            return [said(None if part.get("synthetic") else record.get("role"), text, self.from_user)]
        state = part["state"] if isinstance(part.get("state"), dict) else {}
        return [
            (records.TOOL_CALL, f"{text_at(part, 'tool')}\n{flat(state.get('input'))}"),
            (records.TOOL_RESULT, flat(state.get("output") or state.get("error"))),
        ]


class Opencode(Agent):
    position = 5
    settings = ".opencode/plugins/handover.js"
    events = ()
    plugin = os.path.join(os.path.dirname(__file__), "opencode.js")
    allows_comments = True
    mcp_files = ("opencode.json", "opencode.jsonc")
    mcp_table = "mcp"
    # The plugin sets it.
    session_variable = "OPENCODE_SESSION_ID"
    reader = _Reader

    @property
    def home_folder(self) -> Path:
        from pathlib import Path

        return Path(os.environ.get("XDG_DATA_HOME") or Path.home() / ".local/share", "opencode")

    @property
    def user_folder(self) -> Path:
        from pathlib import Path

        return Path(os.environ.get("XDG_CONFIG_HOME") or Path.home() / ".config", "opencode")

    def mcp_entry(self, command: list[str]) -> Record:
        return {"type": "local", "command": command}

    def transcript_of_event(self, event: Record) -> str:
        return str(self.home_folder / _EXPORTS / f"{self.session_of_event(event)}.jsonl")

    def may_go_on(self, event: Record) -> bool:
        """Its plugin sets this flag where the model would not see the answer."""
        return not self.was_asked_for(event)

    def context(self, text: str, event: str = "") -> Record:
        return {"text": text}

    def one_more_turn(self, reason: str) -> Record:
        return {"text": reason}

    def transcripts(self, home: Path, top: Path) -> Iterable[Path]:
        query = "SELECT id, directory FROM session WHERE parent_id IS NULL ORDER BY time_updated DESC"
        for session, folder in list(_query(home / _DATABASE, query)):
            if records.is_within(folder, top):
                yield home / _EXPORTS / f"{session}.jsonl"

    def write_out(self, transcript: Path) -> None:
        if transcript.parent == self.home_folder / _EXPORTS:
            _export(self.home_folder / _DATABASE, transcript.stem, transcript, transcript.with_suffix(""))

    def session_of_file(self, path: Path, opening: bytes) -> str | None:
        first = records.as_record(opening.partition(b"\n")[0])
        return text_at(first, "sessionID") if "part" in first else None

    def unfinished_todos(self, transcript: Path, session: str, bookmark: Record | None = None) -> list[str]:
        query = """
            SELECT content FROM todo
            WHERE session_id = ? AND status NOT IN ('completed', 'cancelled') ORDER BY position
        """
        return [content for (content,) in _query(self.home_folder / _DATABASE, query, session)]


AGENT = Opencode()

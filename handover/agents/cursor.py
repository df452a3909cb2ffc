"""Cursor."""

from __future__ import annotations

import glob
import re
from collections.abc import Iterable
from typing import TYPE_CHECKING

from handover.agents.shared.agent import Agent, TranscriptReader
from handover.agents.shared.records import PERSON, Part, Record, content_parts, text_at

if TYPE_CHECKING:
    from pathlib import Path


class _Reader(TranscriptReader):
    def read(self, line: int, record: Record) -> list[Part] | None:
        if not (record.get("role") and isinstance(record.get("message"), dict)):
            return None
        return list(content_parts(record["role"], record["message"].get("content"), self.from_user)) or None


class Cursor(Agent):
    position = 4
    settings = ".cursor/hooks.json"
    events = (
        ("sessionStart", {"timeout": 30}),
        ("stop", {"timeout": 30, "loop_limit": 1}),
        ("sessionEnd", {"timeout": 30}),
    )
    tool_event = ("postToolUse", {"timeout": 30})
    mcp_files = (".cursor/mcp.json",)
    required_settings = (("version", 1),)
    home = ".cursor"
    reader = _Reader

    def settings_entry(self, handler: Record) -> Record:
        return handler

    def sent(self, event: Record) -> bool:
        return "cursor_version" in event

    def session_of_event(self, event: Record) -> str:
        return text_at(event, "conversation_id") or super().session_of_event(event)

    def transcript_of_event(self, event: Record) -> str:
        """Its command line names none. The session's id tells it, whichever project's folder it is in."""
        if named := super().transcript_of_event(event):
            return named
        name = glob.escape(self.session_of_event(event))
        paths = (f"projects/*/agent-transcripts/{path}.jsonl" for path in (name, f"{name}/{name}"))
        return str(next((found for path in paths for found in self.home_folder.glob(path)), ""))

    def may_go_on(self, event: Record) -> bool:
        return bool(event.get("status", "completed") == "completed")

    def was_asked_for(self, event: Record) -> bool:
        return bool(event.get("loop_count")) or super().was_asked_for(event)

    def context(self, text: str, event: str = "") -> Record:
        return {"additional_context": text}

    def one_more_turn(self, reason: str) -> Record:
        return {"followup_message": reason}

    def transcripts(self, home: Path, top: Path) -> Iterable[Path]:
        # Its records name no folder. So where a neighbour gets the same name, only the hooks can tell.
        if sum(_as_named(other) == _as_named(top) for other in top.parent.glob("*")) > 1:
            return
        project = _as_named(top)
        folder = home / "projects" / project / "agent-transcripts"
        yield from folder.glob("*.jsonl")
        yield from (path for path in folder.glob("*/*.jsonl") if path.stem == path.parent.name)

    def session_of_record(self, path: Path, record: Record) -> str | None:
        return path.stem if "role" in record and "message" in record else None

    def unwrap(self, text: str) -> Part | None:
        query = text.partition("<user_query>")[2].rpartition("</user_query>")[0].strip()
        return (PERSON, query) if query else None


def _as_named(folder: Path) -> str:
    return re.sub(r"[^A-Za-z0-9]", "-", str(folder)).lstrip("-")


AGENT = Cursor()

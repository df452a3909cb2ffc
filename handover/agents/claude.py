"""Claude Code."""

from __future__ import annotations

import re
from collections.abc import Iterable
from typing import TYPE_CHECKING

from handover.agents.shared.agent import Agent, TranscriptReader
from handover.agents.shared.records import OTHER, TOOL_RESULT, Part, Record, content_parts, text_at

if TYPE_CHECKING:
    from pathlib import Path

_UUID = r"[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}"
_INJECTED = (
    r"\s*(?:\[Request interrupted|Stop hook feedback"
    r"|<(?:system-reminder|task-notification|local-command-\w+|ide_\w+)>)"
)


class _Reader(TranscriptReader):
    def read(self, line: int, record: Record) -> list[Part] | None:
        if not isinstance(record.get("message"), dict):
            return None
        role = "system" if record.get("isMeta") or record.get("isCompactSummary") else record.get("type")
        return list(content_parts(role, record["message"].get("content"), self.from_user)) or None

    def is_subagents(self, record: Record) -> bool:
        return record.get("isSidechain") is True


class Claude(Agent):
    position = 1
    settings = ".claude/settings.json"
    events = tuple((event, {"timeout": 30}) for event in ("SessionStart", "Stop", "SessionEnd"))
    mcp_settings = ".mcp.json"
    session_variable = "CLAUDE_CODE_SESSION_ID"
    project_variable = "CLAUDE_PROJECT_DIR"
    takes_silence = True
    home = ".claude"
    home_variable = "CLAUDE_CONFIG_DIR"
    reader = _Reader

    def switch_that_stops_hooks(self, settings: Record) -> str | None:
        return "disableAllHooks" if settings.get("disableAllHooks") else None

    def transcripts(self, home: Path, top: Path) -> Iterable[Path]:
        return home.glob(f"projects/{re.sub(r'[^A-Za-z0-9]', '-', str(top))}/*.jsonl")

    def session_of_file(self, path: Path, opening: bytes) -> str | None:
        # A subagent's records bear its parent's id.
        return path.stem if path.parent.name == "subagents" else None

    def session_of_record(self, path: Path, record: Record) -> str | None:
        named = text_at(record, "sessionId")
        # A forked session's file opens with its parent's records.
        return path.stem if named and re.fullmatch(_UUID, path.stem) else named

    def unwrap(self, text: str) -> Part | None:
        if text.startswith(("<bash-stdout>", "<bash-stderr>")):
            return TOOL_RESULT, text
        return (OTHER, text) if re.match(_INJECTED, text) else None


AGENT = Claude()

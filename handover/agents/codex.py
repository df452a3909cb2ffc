"""Codex."""

from __future__ import annotations

import os
import re
from collections import Counter
from collections.abc import Callable, Iterable
from contextlib import suppress
from typing import TYPE_CHECKING

from handover.agents.shared import records
from handover.agents.shared.agent import Agent, TranscriptReader
from handover.agents.shared.records import Part, Record, as_record, flat, said, text_at

if TYPE_CHECKING:
    from pathlib import Path

_INJECTED = r"\s*(?:# AGENTS\.md|<(?:environment_context|INSTRUCTIONS|user_instructions|turn_aborted)>)"


class _Reader(TranscriptReader):
    def __init__(self, from_user: Callable[[str], Part]) -> None:
        super().__init__(from_user)
        self._unmatched: Counter[tuple[bool, int]] = Counter()

    def read(self, line: int, record: Record) -> list[Part] | None:
        payload = record.get("payload")
        if not isinstance(payload, dict) or not (part := self._part(payload)):
            return None
        return [] if self._repeats(text_at(record, "type"), part) else [part]

    def _part(self, payload: Record) -> Part | None:
        kind = text_at(payload, "type")
        if kind == "message":
            return said(payload.get("role"), flat(payload.get("content")), self.from_user)
        if kind == "user_message":
            return self.from_user(flat(payload.get("message")))
        if kind == "agent_message":
            return records.AGENT, flat(payload.get("message"))
        if kind == "reasoning":
            return records.THINKING, flat(payload.get("summary"))
        if kind.endswith("_call"):
            given = payload.get("arguments") or payload.get("input") or payload.get("action")
            arguments = as_record(given.encode(errors="replace")) if isinstance(given, str) else None
            return records.TOOL_CALL, f"{text_at(payload, 'name') or kind}\n{flat(arguments or given)}"
        return (records.TOOL_RESULT, flat(payload.get("output"))) if kind.endswith("_call_output") else None

    def _repeats(self, channel: str, part: Part) -> bool:
        """Each message is written twice: as an event, and as an item."""
        if part[0] not in (records.PERSON, records.AGENT):
            return False
        is_event, message = channel == "event_msg", hash((part[0], part[1].strip()))
        if self._unmatched[not is_event, message]:
            self._unmatched[not is_event, message] -= 1
            return True
        self._unmatched[is_event, message] += 1
        return False


class Codex(Agent):
    position = 2
    settings = ".codex/hooks.json"
    # It cuts context at 2,500 tokens unless told, and allows a session's end 3 seconds at most.
    events = (
        ("SessionStart", {"timeout": 30, "additionalContextLimit": 0}),
        ("Stop", {"timeout": 30}),
        ("SessionEnd", {"timeout": 3}),
    )
    remark_at_install = "Codex skips them until you trust them, in its /hooks"
    session_variable = "CODEX_THREAD_ID"
    session_variable_wins = True
    takes_silence = True
    home = ".codex"
    home_variable = "CODEX_HOME"
    reader = _Reader

    def transcripts(self, home: Path, top: Path) -> Iterable[Path]:
        for path in sorted(home.glob("*sessions/**/rollout-*.jsonl"), reverse=True):
            with suppress(OSError), open(path, "rb") as file:
                folder = text_at(as_record(file.readline()), "payload", "cwd")
                if os.path.isabs(folder) and (top / folder).is_relative_to(top):
                    yield path

    def session_of_record(self, path: Path, record: Record) -> str | None:
        return (
            (text_at(record, "payload", "id") or path.stem) if record.get("type") == "session_meta" else None
        )

    def unwrap(self, text: str) -> Part | None:
        return (records.OTHER, text) if re.match(_INJECTED, text) else None


AGENT = Codex()

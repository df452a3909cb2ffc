"""GitHub Copilot CLI."""

from __future__ import annotations

import os
from collections.abc import Iterable, Iterator
from contextlib import closing, suppress
from typing import TYPE_CHECKING

from handover.agents.shared import records
from handover.agents.shared.agent import Agent, PlacedHook, TranscriptReader
from handover.agents.shared.records import Part, Record, flat, text_at
from handover.agents.shared.settings import settings_in, switched_off

if TYPE_CHECKING:
    from pathlib import Path

# Counters, and repeats of what another record says.
_SILENT = (
    "assistant.turn_start",
    "assistant.turn_end",
    "session.usage_record",
    "tool.execution_start",
    "hook.start",
)
_PROJECTS_SETTINGS = (
    *(".claude/settings.json", ".claude/settings.local.json"),
    *(".github/copilot/settings.json", ".github/copilot/settings.local.json"),
)


def _named_session(event: Record) -> str:
    """Its own hooks get camel case, and another agent's get snake case."""
    return text_at(event, "sessionId") or text_at(event, "session_id")


def _named_transcript(event: Record) -> str:
    return text_at(event, "transcriptPath") or text_at(event, "transcript_path")


class _Reader(TranscriptReader):
    def read(self, line: int, record: Record) -> list[Part] | None:
        kind, data = text_at(record, "type"), record.get("data")
        if not isinstance(data, dict):
            return None
        return [] if kind in _SILENT else list(self._parts(kind, data)) or None

    def _parts(self, kind: str, data: Record) -> Iterator[Part]:
        if kind == "user.message":
            yield self.from_user(text_at(data, "content"))
        elif kind == "assistant.message":
            if thought := text_at(data, "reasoningText"):
                yield records.THINKING, thought
            if text := text_at(data, "content"):
                yield records.AGENT, text
            calls = data.get("toolRequests")
            if isinstance(calls, list):
                for call in calls:
                    if isinstance(call, dict):
                        yield records.TOOL_CALL, f"{text_at(call, 'name')}\n{flat(call.get('arguments'))}"
        elif kind == "tool.execution_complete":
            yield records.TOOL_RESULT, text_at(data, "result", "content") or flat(data.get("error"))

    def is_subagents(self, record: Record) -> bool:
        return "parentId" in record and "agentId" in record


class Copilot(Agent):
    position = 6
    settings = ".github/hooks/handover.json"
    events = tuple((event, {"timeoutSec": 30}) for event in ("sessionStart", "agentStop", "sessionEnd"))
    tool_event = ("postToolUse", {"timeoutSec": 30})
    required_settings = (("version", 1),)
    remark_at_install = "Copilot CLI skips them until you trust this folder"
    prefers_own_hooks = True
    prompt_event = ("userPromptSubmitted", {"timeoutSec": 30})
    sign_of_compaction = b'"type":"session.compaction_complete"'
    # It reads the second only where the first is missing.
    mcp_files = (".mcp.json", ".github/mcp.json")
    session_variable = "COPILOT_AGENT_SESSION_ID"
    takes_silence = True
    home = ".copilot"
    home_variable = "COPILOT_HOME"
    reader = _Reader

    @property
    def user_mcp_files(self) -> list[Path]:
        return [self.user_folder / "mcp-config.json"]

    def settings_entry(self, handler: Record) -> Record:
        return {"type": "command", **handler}

    def switch_that_stops_hooks(self, top: Path | None) -> tuple[str, str] | None:
        """It passes over this field in the user's own settings."""
        return switched_off(
            [top / name for name in _PROJECTS_SETTINGS] if top else [], "disableAllHooks", by=True
        )

    def distrust(self, projects: list[Path], hooks: list[PlacedHook]) -> tuple[str, str] | None:
        file = projects[0] / self.settings if projects else self.user_folder / self.user_settings
        if (switch := switched_off([file], "disableAllHooks", by=True)) or not projects:
            return switch
        lists = settings_in([self.home_folder / "config.json"], "trustedFolders")
        trusted = [os.path.realpath(str(folder)) for folders, _ in lists for folder in folders or ()]
        if os.environ.get("COPILOT_ALLOW_ALL") == "true" or any(map(projects[0].is_relative_to, trusted)):
            return None
        return (
            "Copilot CLI doesn't trust this folder, so it skips the hooks",
            "start copilot here, and trust the folder for future sessions",
        )

    def sent(self, event: Record) -> bool:
        # Only its hooks get this variable, so an agent that is started from its shell isn't taken for it.
        return "COPILOT_PROJECT_DIR" in os.environ and "timestamp" in event

    def session_of_event(self, event: Record) -> str:
        """A subagent's turn ends under an id of its own, but names the session's transcript."""
        return os.path.basename(os.path.dirname(_named_transcript(event))) or _named_session(event)

    def may_go_on(self, event: Record) -> bool:
        return _named_session(event) == self.session_of_event(event)

    def transcript_of_event(self, event: Record) -> str:
        """Only a turn's end names it."""
        usual = self.home_folder / "session-state" / self.session_of_event(event) / "events.jsonl"
        return _named_transcript(event) or str(usual)

    def context(self, text: str, event: str = "") -> Record:
        return {"additionalContext": text}

    def transcripts(self, home: Path, top: Path) -> Iterable[Path]:
        for path in sorted(home.glob("session-state/*/events.jsonl")):
            if records.is_within(text_at(records.first_record(path), "data", "context", "cwd"), top):
                yield path

    def session_of_record(self, path: Path, record: Record) -> str | None:
        return text_at(record, "data", "sessionId") if record.get("type") == "session.start" else None

    def unfinished_todos(self, transcript: Path, session: str, bookmark: Record | None = None) -> list[str]:
        """The transcript has only the SQL that the model ran. The rows are in a database beside it."""
        import sqlite3

        address = f"{transcript.absolute().with_name('session.db').as_uri()}?mode=ro"
        with suppress(sqlite3.Error), closing(sqlite3.connect(address, uri=True)) as database:
            rows = database.execute("SELECT title FROM todos WHERE status IS NOT 'done' ORDER BY rowid")
            return [str(title) for (title,) in rows]
        return []


AGENT = Copilot()

"""opencode. It has plugins in place of hooks, and a database in place of transcript files."""

from __future__ import annotations

import os
from collections.abc import Iterable
from contextlib import suppress
from typing import TYPE_CHECKING

from handover.agents.shared import records
from handover.agents.shared.agent import Agent, PlacedHook, TranscriptReader, is_installed
from handover.agents.shared.records import Part, Record, flat, said, text_at
from handover.base.errors import CannotJudge

if TYPE_CHECKING:
    from contextlib import AbstractContextManager
    from pathlib import Path

    from handover.agents.opencode.database import Sessions

# Beside the database: each session as a file, for the archive to save.
_EXPORTS = "handover"


def _sessions(home: Path) -> AbstractContextManager[Sessions]:
    from handover.agents.opencode.database import sessions_in  # which other agents need not load

    return sessions_in(home)


def _tool_of(part: Record) -> str:
    return text_at(part, "tool") or text_at(part, "name")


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
        error = text_at(state, "error", "message") or state.get("error")
        return [
            (records.TOOL_CALL, f"{_tool_of(part)}\n{flat(state.get('input'))}"),
            (records.TOOL_RESULT, flat(state.get("output") or error or state.get("content"))),
        ]


class Opencode(Agent):
    position = 5
    settings = ".opencode/plugins/handover.js"
    events = ()
    plugin = os.path.join(os.path.dirname(__file__), "plugin.js")
    allows_comments = True
    mcp_files = ("opencode.json", "opencode.jsonc")
    mcp_table = "mcp"
    # In opencode 1, the plugin sets it.
    session_variable = "OPENCODE_SESSION_ID"
    reader = _Reader

    @property
    def home_folder(self) -> Path:
        from pathlib import Path

        return Path(os.environ.get("XDG_DATA_HOME") or Path.home() / ".local/share", "opencode")

    @property
    def user_folder(self) -> Path:
        from pathlib import Path

        usual = Path(os.environ.get("XDG_CONFIG_HOME") or Path.home() / ".config", "opencode")
        # opencode 1 reads both folders, and opencode 2 only the one that is named.
        named = os.environ.get("OPENCODE_CONFIG_DIR")
        return Path(named) if named and not is_installed(usual / self.user_settings) else usual

    def distrust(self, projects: list[Path], hooks: list[PlacedHook]) -> tuple[str, str] | None:
        from pathlib import Path

        from handover.agents.opencode import switches

        plugin = projects[0] / self.settings if projects else self.user_folder / self.user_settings
        start = projects[0] if projects and not Path.cwd().is_relative_to(projects[0]) else Path.cwd()
        # The plugin tells a hook which version runs it. `doctor` answers for both.
        version, is_users = os.environ.get("HANDOVER_OPENCODE_VERSION"), not projects
        problems = [] if version == "2" else list(switches.in_version_1(is_users=is_users))
        if version != "1":
            problems += switches.in_version_2(plugin, self.user_folder, start, is_users=is_users)
        return problems[0] if problems else None

    def session_of_command(self) -> str:
        """A subagent's work belongs to the session that started it."""
        session = super().session_of_command()
        with suppress(CannotJudge), _sessions(self.home_folder) as sessions:
            return sessions.root_of(session)
        return session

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
        with _sessions(home) as sessions:
            folders = sessions.folders()
        return (home / _EXPORTS / f"{one}.jsonl" for one in folders if records.is_within(folders[one], top))

    def write_out(self, transcript: Path) -> None:
        if transcript.parent == self.home_folder / _EXPORTS:
            with _sessions(self.home_folder) as sessions:
                sessions.export(transcript.stem, transcript, transcript.with_suffix(""))

    def session_of_file(self, path: Path, opening: bytes) -> str | None:
        first = records.as_record(opening.partition(b"\n")[0])
        return text_at(first, "sessionID") if "part" in first else None

    def unfinished_todos(self, transcript: Path, session: str, bookmark: Record | None = None) -> list[str]:
        for line in reversed(records.lines_with(transcript, (b'"todowrite"',), bookmark)):
            part = records.as_record(line).get("part", {})
            if _tool_of(part) == "todowrite" and text_at(part, "state", "status") == "completed":
                return records.unfinished(records.records_at(part, "state", "input", "todos"), "content")
        return []


AGENT = Opencode()

"""Claude Code."""

from __future__ import annotations

import os
import re
import sys
from collections.abc import Callable, Iterable
from contextlib import suppress
from functools import cache
from typing import TYPE_CHECKING

from handover.agents.shared.agent import Agent, TranscriptReader
from handover.agents.shared.records import (
    OTHER,
    TOOL_RESULT,
    Part,
    Record,
    as_record,
    content_parts,
    first_record,
    flat,
    lines_with,
    records_at,
    text_at,
    unfinished,
)
from handover.agents.shared.settings import switched_off

if TYPE_CHECKING:
    from pathlib import Path

_UUID = r"[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}"
_INJECTED = (
    r"\s*(?:\[Request interrupted|Stop hook feedback"
    r"|<(?:system-reminder|task-notification|local-command-\w+|ide_\w+)>)"
)
# The types, subtypes and attachments that only repeat a message, keep accounts or set the model up.
_BOOKKEEPING = (
    r"api-request(-\w+)?|call-started|last-prompt|atis-latch|tools-used|cost-state|file-history-snapshot"
    r"|stop_hook_summary|turn_duration|prompt_snapshot|environment|model|date|session_context"
    r"|remote_session_change|skill_listing|agent_listing_delta|deferred_tools_delta"
)
# It names a folder after each UTF-16 unit of the path, and past this many, cuts that and adds a hash.
_LONGEST_NAME = 200
_WITHOUT_HOOKS = ("CLAUDE_CODE_SIMPLE", "CLAUDE_CODE_SAFE_MODE")
# Where an administrator's settings are, if not in /etc.
_MANAGED = {"darwin": "/Library/Application Support/ClaudeCode", "win32": "C:/Program Files/ClaudeCode"}
_TODO_TOOLS = ("TodoWrite", "TaskCreate", "TaskUpdate")


class _Reader(TranscriptReader):
    def __init__(self, from_user: Callable[[str], Part]) -> None:
        super().__init__(from_user)
        # What was queued, and has not come again as a message.
        self._queued: dict[str, tuple[int, Record]] = {}

    def read(self, line: int, record: Record) -> list[Part] | None:
        kind = text_at(record, "attachment", "type") or text_at(record, "subtype") or text_at(record, "type")
        if re.fullmatch(_BOOKKEEPING, kind):
            return []
        if kind == "queue-operation":
            if text := flat(record.get("content")):
                self._queued.setdefault(text, (line, record))
            return []
        if isinstance(attached := record.get("attachment"), dict):
            return self._attachment(kind, attached, records_at(record, "rendered"))
        if not isinstance(record.get("message"), dict):
            return None
        role = "system" if record.get("isMeta") or record.get("isCompactSummary") else record.get("type")
        return self._message(role, record["message"].get("content"))

    def _message(self, role: object, content: object) -> list[Part] | None:
        if self._queued and role != "assistant":
            self._queued.pop(flat(content), None)
        return list(content_parts(role, content, self.from_user)) or None

    def _attachment(self, kind: str, attached: Record, rendered: list[Record]) -> list[Part] | None:
        if kind == "queued_command":  # typed while the agent worked
            return self._message("user", attached.get("prompt"))
        # What these hooks said to the model has a record of its own.
        if kind == "hook_success" and not attached.get("content"):
            return []
        if kind == "hook_blocking_error" and attached.get("hookEvent") == "Stop":
            return []
        return [(OTHER, flat([block.get("content") for block in rendered] or attached))]

    def held_back(self) -> Iterable[tuple[int, Record, list[Part]]]:
        return ((line, record, [(OTHER, text)]) for text, (line, record) in self._queued.items())

    def is_subagents(self, record: Record) -> bool:
        return record.get("isSidechain") is True


def _todo_calls(transcript: Path, bookmark: Record | None) -> Iterable[Record]:
    """The session's own, but for those that failed. Each gains the id of the `task` that it made."""
    calls: dict[str, Record] = {}
    words = (*map(str.encode, _TODO_TOOLS), b'"task":', b'"is_error":true', b'"is_error": true')
    for record in map(as_record, lines_with(transcript, words, bookmark)):
        if record.get("type") not in ("assistant", "user") or record.get("isSidechain"):
            continue
        for block in records_at(record, "message", "content"):
            if block.get("name") in _TODO_TOOLS and isinstance(block.get("input"), dict):
                calls[text_at(block, "id")] = block
            elif "tool_use_id" in block and (name := text_at(block, "tool_use_id")) in calls:
                calls[name]["task"] = text_at(record, "toolUseResult", "task", "id")
                if block.get("is_error"):
                    del calls[name]
    return calls.values()


@cache
def _flat_subagents(folder: Path) -> dict[Path, str]:
    """Older versions keep subagents' files beside the sessions' own. Each one's parent is given."""
    return {path: text_at(first_record(path), "sessionId") for path in sorted(folder.glob("agent-*.jsonl"))}


class Claude(Agent):
    position = 1
    settings = ".claude/settings.json"
    events = tuple((event, {"timeout": 30}) for event in ("SessionStart", "Stop", "SessionEnd"))
    tool_event = ("PostToolUse", {"timeout": 30})
    context_limit = 10_000
    mcp_files = (".mcp.json",)
    session_variable = "CLAUDE_CODE_SESSION_ID"
    takes_silence = True
    home = ".claude"
    home_variable = "CLAUDE_CONFIG_DIR"
    reader = _Reader

    @property
    def user_mcp_files(self) -> list[Path]:
        is_moved = os.environ.get(self.home_variable)
        return [(self.home_folder if is_moved else self.home_folder.parent) / ".claude.json"]

    def switch_that_stops_hooks(self, top: Path | None) -> tuple[str, str] | None:
        from pathlib import Path

        for variable in _WITHOUT_HOOKS:
            if os.environ.get(variable, "").lower() in ("1", "true", "yes", "on"):
                return f"{variable} turns the hooks off", f"unset {variable}"
        folder = Path(_MANAGED.get(sys.platform, "/etc/claude-code"))
        managed = [folder / "managed-settings.json", *sorted(folder.glob("managed-settings.d/*.json"))]
        # Your own local file overrules either of these, but the project's can't overrule the user's.
        later = [*([top / ".claude/settings.local.json"] if top else []), *managed]
        for file in (self.user_folder / self.user_settings, *([top / self.settings] if top else [])):
            if switch := switched_off([file, *later], "disableAllHooks", by=True):
                return switch
        return switched_off(managed, "allowManagedHooksOnly", by=True)

    def transcripts(self, home: Path, top: Path) -> Iterable[Path]:
        # `my-app` and `my_app` get the same folder, so each file must say where its session began.
        name = re.sub(r"[^A-Za-z0-9]", "-", re.sub(r"[\U00010000-\U0010ffff]", "--", str(top)))
        is_cut = len(name) > _LONGEST_NAME
        for path in home.glob(f"projects/{name[:_LONGEST_NAME]}{'-*' if is_cut else ''}/*.jsonl"):
            began = _where_it_began(path)
            if began == str(top) or (began is None and not is_cut):
                yield path

    def session_of_file(self, path: Path, opening: bytes) -> str | None:
        # A subagent's records bear its parent's id.
        is_flat = path.name.startswith("agent-") and re.search(rb'"isSidechain":\s*true', opening)
        return path.stem if is_flat or path.parent.name == "subagents" else None

    def session_of_record(self, path: Path, record: Record) -> str | None:
        named = text_at(record, "sessionId")
        # A forked session's file opens with its parent's records.
        return path.stem if named and re.fullmatch(_UUID, path.stem) else named

    def subagent_transcripts(self, transcript: Path) -> dict[str, Path]:
        beside = _flat_subagents(transcript.parent)
        return {path.stem: path for path in beside if beside[path] == transcript.stem and path != transcript}

    def parent_transcript(self, path: Path) -> Path | None:
        parent = _flat_subagents(path.parent).get(path)
        return (
            next((other for other in path.parent.glob("*.jsonl") if other.stem == parent), None)
            if parent
            else None
        )

    def unfinished_todos(self, transcript: Path, session: str, bookmark: Record | None = None) -> list[str]:
        listed: list[Record] = []
        tasks: dict[str, Record] = {}
        for call in _todo_calls(transcript, bookmark):
            given = call["input"]
            if call["name"] == "TodoWrite":
                listed = records_at(given, "todos")
            elif call["name"] == "TaskCreate":
                tasks[text_at(call, "task") or text_at(call, "id")] = given
            elif (task := str(given.get("taskId"))) in tasks:
                tasks[task] |= given
        return [*unfinished(listed, "content"), *unfinished(tasks.values(), "subject")]

    def unwrap(self, text: str) -> Part | None:
        if text.startswith(("<bash-stdout>", "<bash-stderr>")):
            return TOOL_RESULT, text
        return (OTHER, text) if re.match(_INJECTED, text) else None


def _where_it_began(transcript: Path) -> str | None:
    with suppress(OSError), open(transcript, "rb") as file:
        folders = (text_at(as_record(line), "cwd") for line in file if b'"cwd"' in line)
        if folder := next(filter(None, folders), None):
            return os.path.realpath(folder)
    return None


AGENT = Claude()

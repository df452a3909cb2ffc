"""Gemini CLI."""

from __future__ import annotations

import os
import re
import sys
from collections.abc import Callable, Iterable, Iterator
from typing import TYPE_CHECKING

from handover.agents.shared import records
from handover.agents.shared.agent import Agent, TranscriptReader
from handover.agents.shared.records import (
    Part,
    Record,
    as_record,
    flat,
    lines_with,
    records_at,
    said,
    text_at,
    unfinished,
)
from handover.agents.shared.settings import settings_in, switched_off
from handover.system import portable

if TYPE_CHECKING:
    from pathlib import Path

# It joins what a hook adds to the person's prompt, and escapes any < in that.
_HOOK_CONTEXT = r"(?s)\s*(<hook_context>.*?</hook_context>)\s*"
# Where an administrator's settings are, if not in /etc.
_SYSTEM = {"darwin": "/Library/Application Support/GeminiCli", "win32": "C:/ProgramData/gemini-cli"}


class _Reader(TranscriptReader):
    """Later records replace or rewind earlier ones, so every message is held back."""

    def __init__(self, from_user: Callable[[str], Part]) -> None:
        super().__init__(from_user)
        self._messages: dict[str, tuple[int, Record]] = {}
        self._undone: list[tuple[int, Record]] = []

    def read(self, line: int, record: Record) -> list[Part] | None:
        changes = record.get("$set", record)
        if isinstance(changes, dict) and isinstance(listed := changes.get("messages"), list):
            earlier = self._messages
            usable = (message for message in listed if isinstance(message, dict))
            self._messages = {text_at(m, "id") or f"#{n}": (line, m) for n, m in enumerate(usable)}
            self._undone += [item for name, item in earlier.items() if name not in self._messages]
        elif (target := text_at(record, "$rewindTo")) in self._messages:
            names = list(self._messages)
            self._undone += [self._messages.pop(name) for name in names[names.index(target) :]]
        elif text_at(record, "id") and "content" in record and record.get("type") in ("user", "gemini"):
            self._messages[record["id"]] = (line, record)
        elif not (isinstance(changes, dict) and changes.keys() == {"lastUpdated"}):
            return None
        return []

    def held_back(self) -> Iterable[tuple[int, Record, list[Part]]]:
        for line, message in self._messages.values():
            yield line, message, list(self._parts(message)) or [(records.OTHER, flat(message))]
        for line, message in self._undone:
            yield line, message, [(records.OTHER, flat(message))]

    def _parts(self, message: Record) -> Iterator[Part]:
        if message.get("thoughts"):
            yield records.THINKING, flat(message["thoughts"])
        content, role = message.get("content"), message.get("type")
        if isinstance(content, list) and any(
            isinstance(part, dict) and "functionResponse" in part for part in content
        ):
            yield records.TOOL_RESULT, flat(content)
        elif role == "gemini":
            yield from [(records.AGENT, text)] if (text := flat(content)) else ()
        else:
            pieces = re.split(_HOOK_CONTEXT, flat(content))
            yield from (said(role, piece, self.from_user) for piece in pieces if piece)
        for call in records_at(message, "toolCalls"):
            yield records.TOOL_CALL, f"{text_at(call, 'name')}\n{flat(call.get('args'))}"
            if call.get("result"):
                yield records.TOOL_RESULT, flat(call["result"])


def _records(transcript: Path) -> Iterator[Record]:
    with open(transcript, "rb") as file:
        first = file.readline()
        yield as_record(first + file.read() if first.strip() == b"{" else first)
        yield from map(as_record, file)


def _messages_in(record: Record) -> list[Record]:
    return records_at(record.get("$set", record), "messages") or [record]


class Gemini(Agent):
    position = 3
    settings = ".gemini/settings.json"
    # Its timeouts are in milliseconds.
    events = tuple(
        (event, {"timeout": 30_000, "name": "handover"})
        for event in ("SessionStart", "AfterAgent", "SessionEnd")
    )
    tool_event = ("AfterTool", {"timeout": 30_000, "name": "handover"})
    turns_git_hooks_off = True
    prompt_event = ("BeforeAgent", {"timeout": 30_000, "name": "handover"})
    # What it has the model answer to a summary.
    sign_of_compaction = b'"text":"Got it. Thanks for the additional context!"'
    allows_comments = True
    mcp_files = (settings,)
    session_variable = "GEMINI_SESSION_ID"
    home = ".gemini"
    reader = _Reader

    @property
    def home_folder(self) -> Path:
        from pathlib import Path

        return Path(os.environ.get("GEMINI_CLI_HOME") or Path.home(), self.home)

    def switch_that_stops_hooks(self, top: Path | None) -> tuple[str, str] | None:
        files = self._settings_files(top)
        for names, file in settings_in(files, "hooksConfig", "disabled"):
            if isinstance(names, list) and "handover" in names:
                return (
                    f"{file} turns the hooks off",
                    "remove `handover` from `hooksConfig.disabled` in that file",
                )
        return switched_off(files, "hooksConfig", "enabled", by=False)

    def distrust_of_folder(self, top: Path) -> tuple[str, str] | None:
        cause = "Gemini CLI doesn't trust this folder, so it skips the hooks"
        return None if self._trusts(top) else (cause, "start gemini here, and trust the folder")

    def _settings_files(self, top: Path | None) -> list[Path]:
        from pathlib import Path

        system = (
            os.environ.get("GEMINI_CLI_SYSTEM_SETTINGS_PATH")
            or _SYSTEM.get(sys.platform, "/etc/gemini-cli") + "/settings.json"
        )
        return [self.user_folder / self.user_settings, *([top / self.settings] if top else []), Path(system)]

    def _trusts(self, top: Path) -> bool:
        """The longest rule that covers the folder decides."""
        from pathlib import Path

        if os.environ.get("GEMINI_RESTRICTED_MODE") == "true":
            return False
        if (given := os.environ.get("GEMINI_CLI_TRUST_WORKSPACE")) in ("true", "false"):
            return given == "true"
        if switched_off(self._settings_files(None), "security", "folderTrust", "enabled", by=False):
            return True
        file = Path(
            os.environ.get("GEMINI_CLI_TRUSTED_FOLDERS_PATH") or self.home_folder / "trustedFolders.json"
        )
        rules = next((rules for rules, _ in settings_in([file]) if isinstance(rules, dict)), {})
        for rule in sorted(rules, key=len, reverse=True):
            folder = os.path.dirname(rule) if rules[rule] == "TRUST_PARENT" else rule
            if top.is_relative_to(os.path.realpath(folder)):
                return rules[rule] in ("TRUST_FOLDER", "TRUST_PARENT")
        return False

    def one_more_turn(self, reason: str) -> Record:
        return {"decision": "deny", "reason": reason}

    def transcripts(self, home: Path, top: Path) -> Iterable[Path]:
        for marker in home.glob("tmp/*/.project_root"):
            if portable.decoded(marker.read_bytes()).strip() == str(top):
                yield from marker.parent.glob("chats/session-*.json*")

    def is_blank(self, transcript: Path) -> bool:
        # While it resumes a session, it briefly keeps such a file with that session's id.
        messages = (message for record in _records(transcript) for message in _messages_in(record))
        return all(flat(m["content"]).startswith("<session_context>") for m in messages if "content" in m)

    def session_of_file(self, path: Path, opening: bytes) -> str | None:
        # Its older files are one object, spread over many lines.
        named = re.match(rb'\s*\{\s*"sessionId":\s*"([\w.-]+)",\s*"projectHash"', opening)
        return named[1].decode() if named else None

    def session_of_record(self, path: Path, record: Record) -> str | None:
        return text_at(record, "sessionId") if "projectHash" in record else None

    def unfinished_todos(self, transcript: Path, session: str, bookmark: Record | None = None) -> list[str]:
        # Unlike the reader, this keeps the messages that a compaction replaces.
        calls_by_message: dict[str, list[Record]] = {}
        lines = lines_with(transcript, (b"write_todos", b'"$rewindTo"'), bookmark)
        sieved = list(map(as_record, lines))
        # A rewind names a message that may have no todos, and an older file is one object on many lines.
        is_enough = all(record and "$rewindTo" not in record for record in sieved)
        for record in sieved if is_enough else _records(transcript):
            if (target := text_at(record, "$rewindTo")) in calls_by_message:
                while calls_by_message.popitem()[0] != target:
                    pass
            for message in _messages_in(record):
                if name := text_at(message, "id"):
                    calls_by_message[name] = [
                        call
                        for call in records_at(message, "toolCalls")
                        if call.get("name") == "write_todos"
                        and call.get("status") not in ("error", "cancelled")
                    ]
        calls = [call for calls in calls_by_message.values() for call in calls]
        return unfinished(records_at(calls[-1], "args", "todos"), "description") if calls else []

    def unwrap(self, text: str) -> Part | None:
        return (records.OTHER, text) if re.match(r"\s*<(?:session_context|hook_context)>", text) else None


AGENT = Gemini()

"""Codex."""

from __future__ import annotations

import os
import re
from collections import Counter
from collections.abc import Callable, Iterable
from functools import cache
from typing import TYPE_CHECKING, NamedTuple

from handover.agents.shared import records
from handover.agents.shared.agent import Agent, PlacedHook, TranscriptReader
from handover.agents.shared.records import (
    Part,
    Record,
    as_record,
    first_record,
    flat,
    lines_with,
    records_at,
    said,
    text_at,
    unfinished,
)
from handover.agents.shared.settings import switched_off
from handover.base import shell

if TYPE_CHECKING:
    from pathlib import Path

_INJECTED = (
    r"\s*(?:# AGENTS\.md|<hook_prompt\b"
    r"|<(?:environment_context|INSTRUCTIONS|user_instructions|turn_aborted)>)"
)
# The records, events and completed items that only repeat a message or keep accounts.
_BOOKKEEPING = ("token_usage_record", "token_count", "UserMessage", "AgentMessage", "HookPrompt")
# A server gets only the variables that its entry names. These say who commits and signs, and where data go.
_FOR_THE_SERVER = (
    *("GIT_AUTHOR_NAME", "GIT_AUTHOR_EMAIL", "GIT_COMMITTER_NAME", "GIT_COMMITTER_EMAIL", "EMAIL"),
    *("GIT_CONFIG_GLOBAL", "GIT_CONFIG_SYSTEM", "GIT_CONFIG_NOSYSTEM", "XDG_CONFIG_HOME", "XDG_DATA_HOME"),
    *("SSH_AUTH_SOCK", "GNUPGHOME", "GPG_TTY", "DISPLAY", "DBUS_SESSION_BUS_ADDRESS"),
)
_TURN = "x-codex-turn-metadata"


class _Rollout(NamedTuple):
    id: str
    # The thread that started it, if it is a subagent's.
    parent: str
    folder: str


def _parent_in(meta: Record) -> str:
    spawn = ("source", "subagent", "thread_spawn")
    return text_at(meta, "payload", "parent_thread_id") or text_at(
        meta, "payload", *spawn, "parent_thread_id"
    )


@cache
def _rollout(path: Path) -> _Rollout:
    meta = first_record(path)
    return _Rollout(text_at(meta, "payload", "id"), _parent_in(meta), text_at(meta, "payload", "cwd"))


@cache
def _rollouts_in(home: Path) -> list[Path]:
    """Newest first."""
    return sorted(_rollouts_under(home, "*sessions/**/"), reverse=True)


def _rollouts_under(folder: Path, pattern: str) -> Iterable[Path]:
    """While it compresses one, or takes one up again, both are there, and the plain one counts."""
    for path in folder.glob(f"{pattern}rollout-*.jsonl*"):
        if path.suffix == ".jsonl" or (
            path.suffix == records.COMPRESSED and not path.with_suffix("").exists()
        ):
            yield path


def _rollouts_around(path: Path) -> list[Path]:
    home = next((folder.parent for folder in path.parents[:4] if folder.name.endswith("sessions")), None)
    return _rollouts_in(home) if home else sorted(_rollouts_under(path.parent, ""))


def _is_of_an_earlier_day(path: Path, other: Path) -> bool:
    day, other_day = ("".join(one.parts[-4:-1]) for one in (path, other))
    return (day + other_day).isdigit() and day < other_day


class _Reader(TranscriptReader):
    def __init__(self, from_user: Callable[[str], Part]) -> None:
        super().__init__(from_user)
        self._unmatched: Counter[tuple[bool, int]] = Counter()
        self._is_subagent = False

    def read(self, line: int, record: Record) -> list[Part] | None:
        payload = record.get("payload")
        if not isinstance(payload, dict):
            return None
        if line == 1:
            self._is_subagent = bool(_parent_in(record))
        if (text_at(payload, "item", "type") or payload.get("type") or record.get("type")) in _BOOKKEEPING:
            return []
        if not (part := self._part(payload)):
            return None
        return [] if self._repeats(text_at(record, "type"), part) else [part]

    def is_subagents(self, record: Record) -> bool:
        return self._is_subagent

    def _part(self, payload: Record) -> Part | None:
        kind = text_at(payload, "type")
        if kind == "message":
            role, text = said(payload.get("role"), flat(payload.get("content")), self.from_user)
            items = records_at(payload, "internal_chat_message_metadata_passthrough", "content_item_metadata")
            writers = {text_at(item, "provenance", "type") for item in items}
            if role == records.PERSON and writers and writers <= {"harness", "tool"}:
                role = records.TOOL_RESULT if "tool" in writers else records.OTHER
            return role, text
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


def _trust_hash(event: str, hook: PlacedHook) -> str:
    """What Codex records when a hook is trusted: a digest of its settings, with their defaults filled in."""
    import hashlib
    import json

    identity = {"event_name": event, "hooks": [{"async": False, "timeout": 600} | hook.handler]}
    identity |= {} if hook.matcher is None else {"matcher": hook.matcher}
    text = json.dumps(identity, sort_keys=True, separators=(",", ":"), ensure_ascii=False)
    return f"sha256:{hashlib.sha256(text.encode()).hexdigest()}"


class Codex(Agent):
    position = 2
    settings = ".codex/hooks.json"
    # It cuts context at 2,500 tokens unless told, and allows a session's end 3 seconds at most.
    events = (
        ("SessionStart", {"timeout": 30, "additionalContextLimit": 0}),
        ("Stop", {"timeout": 30}),
        ("SessionEnd", {"timeout": 3}),
    )
    tool_event = ("PostToolUse", {"timeout": 30})
    remark_at_install = "Codex skips them until you trust them, in its /hooks"
    trusts_users_hooks = False
    mcp_files = (".codex/config.toml",)
    mcp_table = "mcp_servers"
    session_variable = "CODEX_THREAD_ID"
    session_variable_wins = True
    takes_silence = True
    home = ".codex"
    home_variable = "CODEX_HOME"
    reader = _Reader

    def switch_that_stops_hooks(self, top: Path | None) -> tuple[str, str] | None:
        files = [self.home_folder / "config.toml", *([top / self.mcp_files[0]] if top else [])]
        return switched_off(files, "features", "hooks", by=False)

    def distrust(self, projects: list[Path], hooks: list[PlacedHook]) -> tuple[str, str] | None:
        import tomllib

        path = self.home_folder / "config.toml"
        try:
            config = tomllib.loads(path.read_text(encoding="utf-8")) if path.exists() else {}
        except ValueError as error:
            return f"{path} can't be read: {error}", "correct it"
        if projects and all(
            text_at(config, "projects", str(top), "trust_level") != "trusted" for top in projects
        ):
            return (
                "Codex doesn't trust this project, so it skips the hooks",
                "start codex here, trust it, then: /hooks",
            )
        states = config.get("hooks", {}).get("state", {})
        files = [top / self.settings for top in projects] or [self.user_folder / self.user_settings]
        for hook in hooks:
            event = re.sub(r"(?<=[a-z])(?=[A-Z])", "_", hook.event).lower()
            keys = (f"{file}:{event}:{hook.group}:{hook.position}" for file in files)
            known = [states[key] for key in keys if key in states and states[key].get("enabled", True)]
            if _trust_hash(event, hook) not in (state.get("trusted_hash") for state in known):
                cause = f"Codex skips the {hook.event} hook, which you haven't trusted as it now stands"
                return cause, "start codex here, and trust the hooks in its /hooks"
        return None

    def way_out_of_sandbox(self, folder: str) -> str | None:
        opened = shell.command("codex", "--add-dir", folder)
        again = "Run this command again with escalated permissions"
        return f"Codex's sandbox keeps it read-only. {again}, or start Codex as: {opened}"

    def session_of_command(self) -> str:
        # In a subagent the thread is the child's. Older versions name only the thread.
        return os.environ.get("CODEX_SESSION_ID") or super().session_of_command()

    def mcp_entry(self, command: list[str]) -> Record:
        return super().mcp_entry(command) | {"env_vars": list(_FOR_THE_SERVER)}

    def folders_of_call(self, meta: Record) -> list[str]:
        folders = meta[_TURN].get("workspaces") if isinstance(meta.get(_TURN), dict) else None
        return list(folders) if isinstance(folders, dict) else []

    def why_it_may_not_write(self, meta: Record) -> tuple[str, str] | None:
        """A server runs outside the sandbox, so it must hold itself to it."""
        if text_at(meta, _TURN, "sandbox_mode") != "read-only":
            return None
        return (
            "this session's sandbox is read-only",
            "ask the user to allow writing: codex --sandbox workspace-write",
        )

    def transcripts(self, home: Path, top: Path) -> Iterable[Path]:
        return (path for path in _rollouts_in(home) if records.is_within(_rollout(path).folder, top))

    def session_of_record(self, path: Path, record: Record) -> str | None:
        return (
            (text_at(record, "payload", "id") or path.stem) if record.get("type") == "session_meta" else None
        )

    def subagent_transcripts(self, transcript: Path) -> dict[str, Path]:
        others = [
            path for path in _rollouts_around(transcript) if not _is_of_an_earlier_day(path, transcript)
        ]
        spawned = {_rollout(path).id: path for path in others if _rollout(path).parent and path != transcript}
        family = [_rollout(transcript).id]
        for member in family:  # it grows, since a subagent may start others
            family += [
                n for n, path in spawned.items() if _rollout(path).parent == member and n not in family
            ]
        return {name: spawned[name] for name in family[1:]}

    def parent_transcript(self, path: Path) -> Path | None:
        parent = _rollout(path).parent
        return next((p for p in _rollouts_around(path) if _rollout(p).id == parent), None) if parent else None

    def unfinished_todos(self, transcript: Path, session: str, bookmark: Record | None = None) -> list[str]:
        plan: Record = {}
        for record in map(as_record, lines_with(transcript, (b"update_plan",), bookmark)):
            if text_at(record, "payload", "name") == "update_plan":
                given = as_record(text_at(record, "payload", "arguments").encode(errors="replace"))
                plan = given if isinstance(given.get("plan"), list) else plan
        return unfinished(records_at(plan, "plan"), "step")

    def unwrap(self, text: str) -> Part | None:
        if text.startswith("<subagent_notification>"):
            return records.TOOL_RESULT, text
        return (records.OTHER, text) if re.match(_INJECTED, text) else None


AGENT = Codex()

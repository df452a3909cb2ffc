"""Where agents keep a project's transcripts, and whose a file is."""

import os
import re
import time
from collections.abc import Iterator
from contextlib import suppress
from itertools import islice
from pathlib import Path

from handover.transcripts.archive import Archive, Session
from handover.transcripts.shapes import as_record, text_at

_UUID = re.compile(r"[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}")
_LINES_READ = 50


def identify(path: Path) -> tuple[str, str]:
    """The session's id, and the agent that wrote it."""
    with open(path, "rb") as file:
        head = list(islice(file, _LINES_READ))
    if named := re.match(rb'\s*\{\s*"sessionId":\s*"([\w.-]+)",\s*"projectHash"', b"".join(head[:4])):
        return named[1].decode(), "gemini"
    if path.parent.name == "subagents":  # its records bear its parent's id
        return path.stem, "claude"
    for record in map(as_record, head):
        if record.get("type") == "session_meta":
            return text_at(record, "payload", "id") or path.stem, "codex"
        if "role" in record and "message" in record:
            return path.stem, "cursor"
        if named_id := text_at(record, "sessionId"):
            if "projectHash" in record:
                return named_id, "gemini"
            # A forked session's file opens with its parent's records.
            return path.stem if _UUID.fullmatch(path.stem) else named_id, "claude"
    return path.stem, "unknown"


def kept_by(agent: str, top: Path) -> Iterator[Path]:
    """The transcripts that an agent has of sessions in this work tree."""
    home = Path.home()
    dashed = re.sub(r"[^A-Za-z0-9]", "-", str(top))
    if agent == "claude":
        yield from Path(os.environ.get("CLAUDE_CONFIG_DIR") or home / ".claude").glob(
            f"projects/{dashed}/*.jsonl"
        )
    elif agent == "cursor":
        folder = home / ".cursor/projects" / dashed.lstrip("-") / "agent-transcripts"
        yield from (
            *folder.glob("*.jsonl"),
            *(path for path in folder.glob("*/*.jsonl") if path.stem == path.parent.name),
        )
    elif agent == "gemini":
        for marker in home.glob(".gemini/tmp/*/.project_root"):
            if os.fsdecode(marker.read_bytes()).strip() == str(top):
                yield from marker.parent.glob("chats/session-*.json*")
    elif agent == "codex":
        codex = Path(os.environ.get("CODEX_HOME") or home / ".codex")
        for path in sorted(codex.glob("*sessions/**/rollout-*.jsonl"), reverse=True):
            with suppress(OSError), open(path, "rb") as file:
                if Path(text_at(as_record(file.readline()), "payload", "cwd")).is_relative_to(top):
                    yield path


def sweep(
    archive: Archive, top: Path, agents: list[str], known: dict[Path, tuple[str, str]], seconds: float
) -> list[Session]:
    """Saves what is new or has changed, as far as time allows. `known` has some files' ids and agents."""
    deadline = time.monotonic() + seconds
    before = {saved.session.id: saved.session for saved in archive.sessions()}
    sources = {
        Path(session.source): (session.id, session.agent) for session in reversed(before.values())
    } | known
    found = (path for agent in agents for path in kept_by(agent, top) if path not in sources)
    changed: list[Session] = []
    for paths in (known, [path for path in sources if path not in known], found):
        for path in paths:
            if time.monotonic() > deadline:
                return changed
            with suppress(FileNotFoundError):  # the agent has deleted it
                session = archive.save(*(sources.get(path) or identify(path)), path)
                if session and session != before.get(session.id):
                    changed.append(session)
    return changed

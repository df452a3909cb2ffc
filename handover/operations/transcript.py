"""`handover transcript save`, `list`, `show` and `rm`."""

import math
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Literal, NamedTuple

from handover.agents import every_agent
from handover.agents.shared.records import PERSON
from handover.base import shell
from handover.base.errors import CannotJudge
from handover.base.findings import WARNING, Finding
from handover.base.results import Inline, TextOnly
from handover.base.secrets import masked
from handover.git.repository import Repository
from handover.logbook.upcoming import current
from handover.operations.lookup import find_key
from handover.session.state import known_transcripts
from handover.snapshot import private, todos
from handover.snapshot.reader import open_project
from handover.system.progress import progress
from handover.transcripts import index
from handover.transcripts.archive import MAIN, Archive, Saved, Session
from handover.transcripts.finding import identify, main_transcript, sweep
from handover.transcripts.messages import TranscriptMessage, masked_messages, messages
from handover.transcripts.traces import behind_thread


class SessionSummary(NamedTuple):
    id: str
    agent: str
    updated: str
    size: int
    version: int
    files: list[str]


class SavedSessions(NamedTuple):
    sessions: list[SessionSummary]
    findings: list[Finding]


class SessionList(NamedTuple):
    sessions: list[SessionSummary]
    # One for each session, read only when it is asked for.
    first_prompts: TextOnly[Iterable[str]]


class Transcript(NamedTuple):
    """A session may not fit in memory, so each of the three forms is read as it is used."""

    session: Inline[SessionSummary]
    messages: Iterable[TranscriptMessage]
    raw_chunks: TextOnly[Iterable[bytes]]
    raw_lines: TextOnly[Iterable[bytes]]


class Erasure(NamedTuple):
    ok: Literal[True]
    id: str
    agents_own_copy: TextOnly[str | None]


@progress("saving transcripts")
def save(files: Sequence[Path] = (), *, session: str | None = None) -> SavedSessions:
    repository = Repository()
    archive = Archive(repository, private.made_folder(repository))
    saved: list[Session] = []
    unread: list[CannotJudge] = []
    if not files:
        known = known_transcripts(archive.folder)
        saved, unread = sweep(archive, Path(repository.top), every_agent().values(), known, math.inf)
    for path in files if session else dict.fromkeys(map(main_transcript, files)):
        own_id, agent = identify(path)
        saved += filter(
            None, [archive.save(session or own_id, agent, path, asked=True, as_named=bool(session))]
        )
    index.prepare(archive, (one.id for one in saved))
    warnings = [Finding("unread-transcripts", one.message, one.mend, severity=WARNING) for one in unread]
    return SavedSessions([_summary(one) for one in saved], warnings)


@progress("reading transcripts")
def list_sessions(*, thread: str | None = None) -> SessionList:
    with open_project() as reader:
        sessions = Archive(reader.code.repository).sessions()
        if thread is not None:
            view = current(reader)
            sessions = behind_thread(sessions, view, find_key(view, thread))
    return SessionList([_summary(saved.session) for saved in sessions], map(_first_prompt, sessions))


def show(part: str, *, file: str | None = None, version: int | None = None) -> Transcript:
    """Only its raw forms have the likely secrets."""
    saved = Archive(Repository()).find(part)
    saved = saved.at_version(version) if version else saved
    if file is not None and file not in saved.session.files:
        names = ", ".join(map(shell.command, saved.session.files))
        raise CannotJudge(f"the session has no file `{file}`", f"name one of: {names}")
    raw, said = file or MAIN, masked_messages(messages(saved, file))
    return Transcript(_summary(saved.session), said, saved.revision.read(raw), saved.lines(raw))


def remove(session_id: str) -> Erasure:
    repository = Repository()
    archive = Archive(repository)
    session = next((saved.session for saved in archive.sessions() if saved.session.id == session_id), None)
    if session is None and not archive.was_removed(session_id):
        whole = shell.operands(archive.find(session_id).session.id)
        mend = shell.command("handover", "transcript", "rm", *whole)
        raise CannotJudge(f"`{session_id}` is only part of an id", mend)
    with progress("erasing"):
        archive.remove(session_id)
        todos.forget(repository.common_dir, session_id)
    return Erasure(True, session_id, session.source if session and Path(session.source).exists() else None)


def _summary(session: Session) -> SessionSummary:
    return SessionSummary(
        session.id, session.agent, session.updated, session.size, session.version, list(session.files)
    )


def _first_prompt(saved: Saved) -> str:
    return next((masked(message.text) for message in messages(saved, MAIN) if message.role == PERSON), "")

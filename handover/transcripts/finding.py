"""Finding the transcripts that are not saved yet, and whose each is."""

import glob
import time
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from itertools import chain, islice
from pathlib import Path

from handover.agents import every_agent
from handover.agents.shared.agent import Agent
from handover.agents.shared.records import as_record, open_transcript
from handover.base.errors import CannotJudge
from handover.system import terminal
from handover.transcripts import swept
from handover.transcripts.archive import Archive, Session

_LINES_READ = 50


def identify(path: Path) -> tuple[str, str]:
    """The session's id, and the agent that wrote it."""
    with open_transcript(path) as file:
        head = list(islice(file, _LINES_READ))
    agents = list(reversed(every_agent().values()))
    for agent in agents:
        if session := agent.session_of_file(path, b"".join(head)):
            return session, agent.name
    for record in map(as_record, head):
        for agent in agents:
            if session := agent.session_of_record(path, record):
                return session, agent.name
    return path.stem, "unknown"


def located(named: Path, session: str, agent_name: str) -> Path:
    """Where the transcript really is. In a worktree, an agent may name the wrong project's folder."""
    agent = every_agent().get(agent_name)
    if named.is_file() or not (agent and named.is_relative_to(agent.home_folder)):
        return named
    parts = [glob.escape(part) for part in named.relative_to(agent.home_folder).parts]
    patterns = ("/".join([*parts[:n], "*", *parts[n + 1 :]]) for n in range(len(parts) - 1))
    found = (path for pattern in patterns for path in agent.home_folder.glob(pattern) if path.is_file())
    its_own = (path for path in found if session in (path.stem, identify(path)[0]))
    return max(its_own, key=lambda path: path.stat().st_mtime, default=named)


def main_transcript(path: Path) -> Path:
    """The session's own file, for a subagent's whose parent is still there. Any other is its own."""
    line = [path.absolute()]
    while (agent := every_agent().get(identify(line[-1])[1])) and (
        parent := agent.parent_transcript(line[-1])
    ):
        if parent in line:
            return line[0]
        line.append(parent)
    return line[-1]


def sweep(
    archive: Archive, top: Path, agents: Iterable[Agent], known: dict[Path, tuple[str, str]], seconds: float
) -> tuple[list[Session], list[CannotJudge]]:
    """Saves what is new or has changed, as far as time allows. `known` has some files' ids and agents.

    It returns those, and why any could not be read, which never keeps the others from being saved.
    """
    unread: dict[str, CannotJudge] = {}

    @contextmanager
    def passing_over_failures() -> Iterator[None]:
        try:
            with suppress(FileNotFoundError):  # the agent has deleted it
                yield
        except (CannotJudge, OSError) as failure:
            error = failure if isinstance(failure, CannotJudge) else terminal.as_cannot_judge(failure)
            unread[error.message] = error

    def found() -> Iterator[Path]:
        for agent in agents:
            with passing_over_failures():
                yield from (path for path in agent.transcripts(agent.home_folder, top) if path not in sources)

    deadline = time.monotonic() + seconds
    before = {saved.session.id: saved.session for saved in archive.sessions()}
    known = {located(path, *whose): whose for path, whose in known.items()}
    sources = {
        Path(session.source): (session.id, session.agent) for session in reversed(before.values())
    } | known
    changed: list[Session] = []
    signatures: dict[Path, int | None] = {}
    for path in chain(known, [path for path in sources if path not in known], found()):
        if time.monotonic() > deadline:
            break
        with passing_over_failures():
            signatures[path] = None
            signature = swept.signature(path)
            # A subagent's file that was once saved as a session of its own stays one.
            main = path if path in known or sources.get(path) == identify(path) else main_transcript(path)
            session_id, name = sources.get(main) or identify(main)
            if name in every_agent() and every_agent()[name].is_blank(main):
                session = None
            else:
                session = archive.save(session_id, name, main)
            signatures[path] = signature
            if session and session != before.get(session.id):
                changed.append(session)
                before[session.id] = session
    if archive.exists:
        swept.record_saved(archive.folder, signatures)
    return changed, list(unread.values())

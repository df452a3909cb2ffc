"""Finding the transcripts that are not saved yet, and whose each is."""

import time
from collections.abc import Iterable
from contextlib import suppress
from itertools import islice
from pathlib import Path

from handover.agents import every_agent
from handover.agents.shared.agent import Agent
from handover.agents.shared.records import as_record
from handover.transcripts.archive import Archive, Session

_LINES_READ = 50


def identify(path: Path) -> tuple[str, str]:
    """The session's id, and the agent that wrote it."""
    with open(path, "rb") as file:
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


def sweep(
    archive: Archive, top: Path, agents: Iterable[Agent], known: dict[Path, tuple[str, str]], seconds: float
) -> list[Session]:
    """Saves what is new or has changed, as far as time allows. `known` has some files' ids and agents."""
    deadline = time.monotonic() + seconds
    before = {saved.session.id: saved.session for saved in archive.sessions()}
    sources = {
        Path(session.source): (session.id, session.agent) for session in reversed(before.values())
    } | known
    found = (
        path for agent in agents for path in agent.transcripts(agent.home_folder, top) if path not in sources
    )
    changed: list[Session] = []
    for paths in (known, [path for path in sources if path not in known], found):
        for path in paths:
            if time.monotonic() > deadline:
                return changed
            with suppress(FileNotFoundError):  # the agent has deleted it
                for agent in every_agent().values():
                    agent.write_out(path)
                session = archive.save(*(sources.get(path) or identify(path)), path)
                if session and session != before.get(session.id):
                    changed.append(session)
    return changed

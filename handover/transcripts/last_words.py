"""The last thing that a session was asked, and the last that it answered."""

from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

from handover.agents.shared.records import AGENT, PERSON
from handover.base.errors import CannotJudge
from handover.base.secrets import masked
from handover.git.repository import Repository
from handover.transcripts.archive import MAIN, Archive
from handover.transcripts.finding import located
from handover.transcripts.messages import TranscriptMessage, messages, messages_in

# How much of a file's end is read, until the last prompt is in it.
_TAILS = (1 << 18, 1 << 22, 1 << 26)


def last_words(repository: Repository, session: str, agent: str, transcript: str) -> tuple[str, str] | None:
    """With likely secrets masked. After a crash, the agent's own file is newer than the archive's."""
    with suppress(CannotJudge, OSError):
        archive, path = Archive(repository), located(Path(transcript), session, agent)
        if not archive.was_removed(session):
            asked, answered = (
                _in_file(path) if path.is_file() else _last(messages(archive.find(session), MAIN))
            )
            return _masked(asked), _masked(answered)
    return None


def _in_file(path: Path) -> tuple[str, str]:
    size = path.stat().st_size
    with open(path, "rb") as file:
        for tail in _TAILS:
            file.seek(max(size - tail, 0))
            words = _last(messages_in(iter(file.read(tail).split(b"\n")), MAIN, ""))
            if words[0] or tail >= size:
                break
    return words


def _last(said: Iterable[TranscriptMessage]) -> tuple[str, str]:
    last = {one.role: one.text for one in said if not one.by_subagent and one.text.strip()}
    return last.get(PERSON, ""), last.get(AGENT, "")


def _masked(text: str) -> str:
    return masked(text.encode(errors="replace").decode())

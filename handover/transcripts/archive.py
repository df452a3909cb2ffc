"""Sessions, kept byte for byte."""

from __future__ import annotations

import datetime
import hashlib
import json
import os
import shutil
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import asdict, dataclass, field, fields
from pathlib import Path
from typing import TYPE_CHECKING

from handover.agents import every_agent
from handover.agents.shared.records import COMPRESSED, open_transcript
from handover.base.config import FORMAT
from handover.base.errors import CannotJudge
from handover.git.names import safe_name
from handover.git.repository import Repository
from handover.snapshot import private
from handover.system import disk
from handover.system.locks import locked

if TYPE_CHECKING:  # pygit2 is slow to import, and a session's start mostly does without
    from handover.git.chunk_store import Chunks, ChunkStore, Revision

# The name of a session's own file. Its subagents' files have their paths as names.
MAIN = "transcript"

_STORE = "transcripts.git"
_LONGEST_NAME = 120
# Files that agree for this many bytes are copies of one transcript.
_OPENING = 4096
# After the times of a file that was saved in passing.
_UNCOMPARED = 0


@dataclass
class Session:
    id: str
    agent: str
    source: str
    # When the agent last wrote to it.
    updated: str = ""
    # Goes up each time a file is rewritten instead of added to.
    version: int = 1
    # For each file: its size, and the times that tell whether it has changed.
    files: dict[str, list[int]] = field(default_factory=dict)
    # Those named by the commits made while it ran.
    keys: list[str] = field(default_factory=list)
    format: int = FORMAT

    @property
    def size(self) -> int:
        return sum(stamp[0] for stamp in self.files.values())


@dataclass
class Saved:
    session: Session
    revision: Revision

    def lines(self, name: str) -> Iterator[bytes]:
        pieces: list[bytes] = []
        for chunk in self.revision.read(name):
            *whole, rest = chunk.split(b"\n")
            for line in whole:
                yield b"".join([*pieces, line])
                pieces = []
            pieces.append(rest)
        if any(pieces):
            yield b"".join(pieces)

    def at_version(self, version: int) -> Saved:
        """As it was last saved before it was rewritten."""
        revision: Revision | None = self.revision
        while revision and (saved := _saved(revision)).session.version > version:
            revision = revision.earlier
        if revision is None or saved.session.version != version:
            raise CannotJudge(
                f"{self.session.id} has no version {version}", f"its last is {self.session.version}"
            )
        return saved


def file_name(session_id: str) -> str:
    name = safe_name(session_id)
    return name if len(name) <= _LONGEST_NAME else hashlib.sha256(name.encode()).hexdigest()


class Archive:
    def __init__(self, repository: Repository, folder: Path | None = None) -> None:
        self._repository = repository
        self.folder = folder or private.folder(repository)
        # What is worked out from a session lies in here under its `file_name`, and is erased with it.
        self.index_folder = self.folder / "transcript-index"

    @property
    def exists(self) -> bool:
        return (self.folder / _STORE).exists()

    def sessions(self, wanted: Callable[[str, str], bool] = lambda *_: True) -> list[Saved]:
        """Oldest first. `wanted` is given each one's `file_name` and its revision's id."""
        if not self.exists:
            return []
        from handover.git.chunk_store import ChunkStore

        found = map(_saved, ChunkStore(self.folder / _STORE).every_latest(wanted))
        return sorted(found, key=lambda saved: (saved.session.updated, saved.session.id))

    def find(self, part: str) -> Saved:
        sessions = self.sessions()
        matches = [s for s in sessions if s.session.id == part] or [
            s for s in sessions if part in s.session.id
        ]
        if len(matches) != 1:
            problem = "several sessions have" if matches else "no saved session has"
            raise CannotJudge(f"{problem} `{part}` in its id", "handover transcript list")
        return matches[0]

    def was_removed(self, session_id: str) -> bool:
        return self._tombstone(session_id).is_file()

    def save(
        self,
        session_id: str,
        agent: str,
        source: Path,
        keys: Iterable[str] = (),
        *,
        asked: bool = False,
        as_named: bool = False,
        in_passing: bool = False,
    ) -> Session | None:
        """None for a session that was removed, which comes back only when the user has `asked`.

        A file whose id another transcript has taken gets a longer one, unless it is to be saved `as_named`.
        A save `in_passing` takes a file that starts and ends as before to have only grown. The next save
        that is not compares all of it.
        """
        source = source.absolute()
        subagents = every_agent()[agent].subagent_transcripts(source) if agent in every_agent() else {}
        with self._writing() as store:
            files = _files_of(source, session_id) | {
                f"subagents/{path.name.removesuffix(COMPRESSED)}": path
                for own_id, path in subagents.items()
                if path.is_file() and not self._has_had(store, own_id)
            }
            longer = f"{session_id}-{hashlib.sha256(bytes(source)).hexdigest()[:8]}"
            if not as_named and (self._has_had(store, longer) or _is_taken(store, session_id, files)):
                session_id = longer
            if self.was_removed(session_id) and not asked:
                return None
            previous = store.latest(_ref(session_id))
            session = _saved(previous).session if previous else Session(session_id, agent, "")
            before = asdict(session)
            session.source = str(source)
            session.keys = sorted({*session.keys, *keys})
            changed = _store_files(store, previous, session, files, in_passing)
            if asdict(session) != before:
                store.save(_ref(session_id), json.dumps(asdict(session)).encode(), changed)
            self._tombstone(session_id).unlink(missing_ok=True)
            return session

    def remove(self, session_id: str) -> None:
        with self._writing() as store:
            # The agent still has its copy, which the next sweep would otherwise bring back.
            disk.write_file(str(self._tombstone(session_id)), b"")
            if (index := self.index_folder / file_name(session_id)).exists():
                shutil.rmtree(index)
            store.erase(_ref(session_id), self._repository)

    def _has_had(self, store: ChunkStore, session_id: str) -> bool:
        return self.was_removed(session_id) or store.latest(_ref(session_id)) is not None

    def _tombstone(self, session_id: str) -> Path:
        return self.folder / "removed" / file_name(session_id)

    @contextmanager
    def _writing(self) -> Iterator[ChunkStore]:
        from handover.git.chunk_store import ChunkStore

        with private.owner_only(), locked(self.folder):
            yield ChunkStore.create(self.folder / _STORE)


def _ref(session_id: str) -> str:
    return f"refs/sessions/{file_name(session_id)}"


def _saved(revision: Revision) -> Saved:
    label = json.loads(revision.label)
    if label["format"] > FORMAT:
        raise CannotJudge(f"session {label['id']} was saved by a newer version", "upgrade handover")
    return Saved(Session(**{part.name: label[part.name] for part in fields(Session)}), revision)


def _is_taken(store: ChunkStore, session_id: str, files: dict[str, Path]) -> bool:
    """Whether the id is that of another transcript, which these files would hide as its next version."""
    previous = store.latest(_ref(session_id))
    if previous is None or Path(_saved(previous).session.source).resolve() in map(
        Path.resolve, files.values()
    ):
        return False
    saved_opening = next(previous.read(MAIN), b"")[:_OPENING]
    with open_transcript(files[MAIN]) as file:
        return not saved_opening.startswith(file.read(len(saved_opening)))


def _files_of(source: Path, session_id: str) -> dict[str, Path]:
    """Subagents' files and large tool results lie in a folder named for the session."""
    folders = [
        path for path in source.parent.iterdir() if path.name in (source.stem, session_id) and path.is_dir()
    ]
    if source.parent.name == source.stem:
        folders.append(source.parent)
    files = {MAIN: source}
    for folder in folders:
        for path in sorted(folder.rglob("*")):
            if path.is_file() and not path.is_symlink() and path != source:
                name = path.relative_to(folder).as_posix()
                files[f"./{name}" if name == MAIN else name] = path
    return files


def _store_files(
    store: ChunkStore, previous: Revision | None, session: Session, paths: dict[str, Path], in_passing: bool
) -> dict[str, Chunks]:
    changed = {}
    rewrites = False
    for name, path in paths.items():
        with open_transcript(path) as file:
            # Taken before reading, so that whatever is written meanwhile shows as a change next time.
            status = os.fstat(file.fileno())
            known = session.files.get(name, [0])
            size = known[0] if path.suffix == COMPRESSED else status.st_size
            stamp = [size, status.st_mtime_ns, status.st_ctime_ns]
            if known == stamp or (in_passing and known == [*stamp, _UNCOMPARED]):
                continue
            changed[name], size, rewritten = store.store_file(
                file, previous.chunks(name) if previous else [], known[0], only_the_ends=in_passing
            )
        session.files[name] = [size, *stamp[1:], *([_UNCOMPARED] if in_passing and known[0] > 0 else [])]
        rewrites |= rewritten
        written = datetime.datetime.fromtimestamp(status.st_mtime, datetime.UTC).isoformat(timespec="seconds")
        session.updated = max(session.updated, written)
    session.version += rewrites
    return changed

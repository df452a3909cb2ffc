"""This work tree's last sessions, and whether each changed anything. Nothing that was said is kept here."""

import os
import time
import zlib
from contextlib import suppress
from typing import NamedTuple

from handover.git import refs, walk, work_tree
from handover.git.repository import Repository
from handover.logbook.book import Logbook
from handover.snapshot.project import Project
from handover.system import local_state

_NAME = "last-sessions"
_KEPT = 3


class Logged(NamedTuple):
    agent: str
    transcript: str
    # When it began, and the state that it found.
    started: int
    head: str | None
    fingerprint: int
    # None until it has ended, or the next has begun.
    has_changed: bool | None = None

    def commits(self, repository: Repository) -> list[str]:
        """Those made in this work tree since it began."""
        made = refs.made_here(repository, self.started)
        return (
            walk.ids(repository, ["--ignore-missing", *made, *([f"^{self.head}"] if self.head else [])])
            if made
            else []
        )

    def changed_something(self, project: Project, now: int | None = None) -> bool:
        """`now` is the fingerprint, if the caller has it."""
        if self.has_changed is not None:
            return self.has_changed
        return self.fingerprint != (fingerprint(project) if now is None else now) or bool(
            self.commits(project.code)
        )


def fingerprint(project: Project) -> int:
    """Of all that is not committed, to tell later whether a session changed any of it."""
    files = work_tree.status(project.code)().files
    times = []
    for path in files:
        with suppress(OSError):
            times.append(os.lstat(os.path.join(project.code.top, path)).st_mtime_ns)
    book = Logbook(project)
    return zlib.crc32(ascii((files, times, book.live.last_command.get(book.worktree))).encode())


def read(git_dir: str) -> dict[str, Logged]:
    """By id, the last to start last."""
    return {name: Logged(*row) for name, row in local_state.recall_rows(git_dir, _NAME, _is_sound).items()}


def _is_sound(row: object) -> bool:
    match row:
        case [str(), str(), int(), str() | None, int(), bool() | None]:
            return True
    return False


def record_start(project: Project, session: str, agent: str, transcript: str, head: str | None) -> int:
    """Returns the fingerprint. A session that is resumed keeps its first start."""
    log, now = read(project.code.git_dir), fingerprint(project)
    own = log.pop(session, None) or Logged(agent, transcript, int(time.time()), head, now)
    log = {name: one._replace(has_changed=one.changed_something(project, now)) for name, one in log.items()}
    _keep(project.code, log | {session: own._replace(has_changed=None)})
    return now


def record_end(project: Project, session: str, transcript: str) -> None:
    log = read(project.code.git_dir)
    if own := log.get(session):
        has_changed = own._replace(has_changed=None).changed_something(project)
        _keep(project.code, log | {session: own._replace(transcript=transcript, has_changed=has_changed)})


def _keep(repository: Repository, log: dict[str, Logged]) -> None:
    with suppress(OSError):
        local_state.keep(repository.git_dir, _NAME, dict(list(log.items())[-_KEPT:]))

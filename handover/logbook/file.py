"""The logbook on disk: one file in git's common directory, which only ever grows.

Where that is read-only, as in an agent's sandbox, each command's line waits in a file of `.handover/`.
"""

import os
import re
import time
from collections.abc import Iterator
from contextlib import AbstractContextManager, suppress

from handover.logbook import records
from handover.logbook.records import ChangeRecord, Committed, HandoverRecord, Record
from handover.logbook.worktrees import KnownWorktree, every_worktree, own_worktree
from handover.snapshot.cache import values
from handover.snapshot.project import Project
from handover.system import disk, ignored, local_state, portable

FILE = f"{local_state.FOLDER}/logbook"
# In the cache: the records that still count, and where each thread's are.
CACHE, INDEX_CACHE = "logbook", "logbook-index"

# What releases before the logbook kept in a worktree's `.handover/`, and in its git directory.
_OLD_NAMES, _OLD_IN_GIT = ("drafts.json", "unwritten.json"), f"{local_state.FOLDER}/drafts.json"


def path_of(project: Project) -> str:
    return os.path.join(project.records.common_dir, FILE)


def lines_from(path: str, start: int) -> Iterator[tuple[int, bytes]]:
    """Each with its offset and its newline. The last lacks that if its writer was stopped."""
    with suppress(FileNotFoundError, NotADirectoryError), open(path, "rb") as file:
        file.seek(start)
        for line in file:
            yield start, line
            start += len(line)


def is_writable(project: Project) -> bool:
    return not any(map(disk.is_read_only, {project.records.common_dir, project.code.git_dir}))


def append(project: Project, added: list[Record]) -> None:
    """Records of this worktree, which need not say so."""
    if not added:
        return
    if not is_writable(project):
        name = f"{ignored.FOLDER}/{_waiting_prefix(project)}{time.time_ns():020}-{records.new_id()}"
        ignored.write(project.code.top, name, records.as_line(added))
        return
    with _locked(project):
        _write(project, [records.as_line(_stamped(added, own_worktree(project.code).made_id()))])


def take_in_waiting(project: Project, worktrees: list[KnownWorktree]) -> list[bytes]:
    """Moves what waits in these worktrees into the file. If it can't, it returns those lines."""
    waiting = [tree for tree in worktrees if _waiting_files(project, tree)]
    if not waiting:
        return []
    with suppress(OSError):
        if is_writable(project):
            with _locked(project):
                for tree in waiting:
                    paths = _waiting_files(project, tree)
                    _write(project, list(_lines_in(paths, tree, tree.made_id())))
                    for path in paths:
                        portable.remove(path)
                    ignored.remove_if_empty(tree.top or tree.git_dir)
            return []
    return [line for tree in waiting for line in _lines_in(_waiting_files(project, tree), tree, tree.id)]


def lines_with(project: Project, term: re.Pattern[str]) -> list[int]:
    """The numbers of those that `purge` would change."""
    take_in_waiting(project, every_worktree(project))
    lines = enumerate((line.rstrip(b"\n") for _, line in lines_from(path_of(project), 0)), 1)
    return [number for number, line in lines if records.without_term(line, term, "") != line]


def purge(project: Project, term: re.Pattern[str], instead: str) -> None:
    """The one time that the file is written again."""
    if not lines_with(project, term):
        return
    with _locked(project):
        lines = (line.rstrip(b"\n") for _, line in lines_from(path_of(project), 0))
        clean = (records.without_term(line, term, instead) + b"\n" for line in lines)
        disk.write_file(path_of(project), b"".join(clean))
    values.discard(os.path.join(project.records.common_dir, values.FOLDER, CACHE))
    values.discard(os.path.join(project.records.common_dir, values.FOLDER, INDEX_CACHE))


def has_words(project: Project) -> bool:
    """Whether anything was typed, or any commit has named a key."""
    take_in_waiting(project, every_worktree(project))
    found = (record for _, line in lines_from(path_of(project), 0) for record in records.readable(line))
    return any(
        not isinstance(one, Committed) or any(commit.keys for commit, _ in one.commits) for one in found
    )


def _waiting_prefix(project: Project) -> str:
    """A configuration may arrive in a private project's work tree, and must not take over its words."""
    return "private-logbook-" if project.is_private else "logbook-"


def _waiting_files(project: Project, tree: KnownWorktree) -> list[str]:
    """Oldest first."""
    in_git = os.path.join(tree.git_dir, _OLD_IN_GIT)
    names, prefix = ignored.names(tree.top) if tree.top else [], _waiting_prefix(project)
    ours = [*(n for n in _OLD_NAMES if n in names), *(n for n in names if n.startswith(prefix))]
    paths = [disk.inside(tree.top or "", f"{ignored.FOLDER}/{name}") for name in ours]
    return [in_git, *paths] if os.path.exists(in_git) else paths


def _lines_in(paths: list[str], tree: KnownWorktree, worktree: str) -> Iterator[bytes]:
    """A damaged one is kept as it is, for its words."""
    for path in paths:
        data = b"".join(line for _, line in lines_from(path, 0))
        if os.path.basename(path) in _OLD_NAMES:
            from handover.migrations import logbook_lines

            lines = logbook_lines(data, tree)
        else:
            lines = [data]
        for line in lines:
            try:
                yield records.as_line(_stamped(records.read_line(line), worktree))
            except ValueError:
                yield b" ".join(line.splitlines())


def _stamped(added: list[Record], worktree: str) -> list[Record]:
    return [
        one._replace(worktree=worktree) if isinstance(one, ChangeRecord | HandoverRecord) else one
        for one in added
    ]


def _locked(project: Project) -> AbstractContextManager[None]:
    from handover.system.locks import locked

    folder = os.path.dirname(path_of(project))
    os.makedirs(folder, exist_ok=True)
    return locked(folder)


def _write(project: Project, lines: list[bytes]) -> None:
    """In one call, since git's hooks take no lock. The first newline ends any line that was cut short."""
    path, data = path_of(project), b"\n" + b"".join(line + b"\n" for line in lines)
    with open(path, "ab", buffering=0) as file:
        start, done = file.tell(), 0
        try:
            while done < len(data):
                done += file.write(data[done:])
            os.fsync(file.fileno())
        except OSError as error:
            if os.path.getsize(path) == start + done:
                file.truncate(start)
            error.filename = path
            raise

"""What this work tree's sessions have left unfinished on their todo lists, as the hooks last saw them.

The lists are kept in `.git`, so that no command need read a transcript. So is how far handovers have dealt
with them, unless `.git` is read-only: `new` must work there too, and then keeps that in the work tree.
"""

import os
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import NamedTuple

from handover.git.repository import Repository
from handover.system import disk, ignored, local_state

_LISTS = "todos"
_HANDED_OVER = "todos-handed-over"
_IN_WORK_TREE = f"{ignored.FOLDER}/{_HANDED_OVER}"


class TodoList(NamedTuple):
    agent: str
    transcript: str
    # Each unfinished item, and when a hook first saw it.
    items: dict[str, float]
    # Whether it was read after the session had stopped.
    is_final: bool = False


class Todos(NamedTuple):
    """Each item with its time, the last session's first."""

    waiting: dict[str, float]
    # Those that a handover has been written after.
    handed_over: dict[str, float]


def read(repository: Repository) -> Todos:
    lists = reversed(_lists(repository.git_dir).values())
    items = [item for one in lists for item in one.items.items()]
    until = handed_over_until(repository) if items else 0
    return Todos(
        {text: seen for text, seen in items if seen > until},
        {text: seen for text, seen in items if seen <= until},
    )


def handed_over_until(repository: Repository) -> float:
    kept = local_state.recall(repository.git_dir, _HANDED_OVER)
    until = kept if isinstance(kept, float) else 0
    with suppress(OSError, ValueError):
        return max(until, float(disk.read_file(os.path.join(repository.top, _IN_WORK_TREE))))
    return until


def record_handover(repository: Repository, todos: Todos) -> None:
    if not todos.waiting:
        return
    until = float(max(todos.waiting.values()))
    if disk.is_read_only(repository.git_dir):
        ignored.write(repository.top, _IN_WORK_TREE, repr(until).encode())
    else:
        local_state.keep(repository.git_dir, _HANDED_OVER, until)


@contextmanager
def changing(git_dir: str) -> Iterator[dict[str, TodoList]]:
    """By session, the last to be active last."""
    from handover.system.locks import locked

    folder = os.path.join(git_dir, local_state.FOLDER)
    os.makedirs(folder, exist_ok=True)
    with locked(folder):
        lists = _lists(git_dir)
        yield lists
        local_state.keep(git_dir, _LISTS, lists, mode=0o600)


def forget(common_dir: str, session: str) -> None:
    """In every work tree of the clone."""
    from pathlib import Path

    for git_dir in map(str, [common_dir, *Path(common_dir).glob("worktrees/*")]):
        if session in _lists(git_dir):
            with changing(git_dir) as lists:
                lists.pop(session, None)


def _lists(git_dir: str) -> dict[str, TodoList]:
    """A damaged list is left out. The next hook reads it from the transcript again."""
    rows = local_state.recall_rows(git_dir, _LISTS, _is_sound)
    return {session: TodoList(*row) for session, row in rows.items()}


def _is_sound(row: object) -> bool:
    match row:
        case [str(), str(), dict(items), bool()]:
            return all(isinstance(seen, int | float) for seen in items.values())
    return False

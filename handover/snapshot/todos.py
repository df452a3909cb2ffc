"""What this work tree's sessions have left unfinished on their todo lists, as the hooks last saw them.

The lists are kept in `.git`, so that no command need read a transcript. How far handovers have dealt with
them is kept in the work tree, since `new` must work where `.git` is read-only.
"""

import os
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import NamedTuple

from handover.git.repository import Repository
from handover.system import disk, ignored, local_state

_LISTS = "todos"
_HANDED_OVER = f"{ignored.FOLDER}/todos-handed-over"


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
    until = handed_over_until(repository.top) if items else 0
    return Todos(
        {text: seen for text, seen in items if seen > until},
        {text: seen for text, seen in items if seen <= until},
    )


def handed_over_until(top: str) -> float:
    with suppress(OSError, ValueError):
        return float(disk.read_file(os.path.join(top, _HANDED_OVER)))
    return 0


def record_handover(top: str, todos: Todos) -> None:
    if todos.waiting:
        ignored.write(top, _HANDED_OVER, repr(max(todos.waiting.values())).encode())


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

"""The work tree that a call is meant for. A server's own folder says only where the session began."""

import os
from collections.abc import Iterator
from contextlib import chdir, contextmanager

from handover.base.errors import CannotJudge
from handover.operations.mcp import project_around, worktrees_around


@contextmanager
def where_the_session_is(directory: str | None, reported: list[str], *, writes: bool) -> Iterator[None]:
    """`reported` are the folders that the agent names with this call."""
    projects = list(dict.fromkeys(filter(None, map(project_around, reported))))
    folder = next((one for one in reported if project_around(one)), reported[0] if reported else os.curdir)
    if directory:
        folder = os.path.join(folder, os.path.expanduser(directory))
    elif not (projects or project_around(folder)):
        cause = f"{os.path.abspath(folder)} is in no project that uses handover; `directory` can name another"
        raise CannotJudge(cause, "handover init")
    elif writes and len(candidates := projects or worktrees_around(folder)) > 1:
        cause = f"nothing says which work tree is meant: {', '.join(candidates)}"
        raise CannotJudge(cause, "call it again with `directory`, the folder that you work in")
    if not os.path.isdir(folder):
        raise CannotJudge(f"{folder} is not a folder", "give `directory`, the folder that you work in")
    with chdir(folder):
        yield

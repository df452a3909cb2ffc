"""`handover projects`, and asking every project the same thing."""

import os
from collections.abc import Callable
from functools import partial
from typing import NamedTuple, TypeVar

from handover.base import shell
from handover.base.errors import CannotJudge
from handover.base.findings import WARNING, Finding
from handover.base.keys import did_you_mean
from handover.snapshot import registry
from handover.snapshot.reader import Reader, open_registered
from handover.snapshot.registry import Registered
from handover.system import terminal

_Answer = TypeVar("_Answer")
# While one waits for git, another can use Python.
_AT_ONCE = 4


class Projects(NamedTuple):
    projects: list[Registered]


def projects(forget: str | None = None) -> Projects:
    if forget is not None and not registry.forget(forget):
        guess = did_you_mean(forget, (one.name for one in registry.every_project()))
        raise CannotJudge(f"no project is called `{forget}`{guess}", "handover projects")
    return Projects(registry.every_project())


def ask_every_project(ask: Callable[[Reader], _Answer]) -> tuple[dict[str, _Answer], list[Finding]]:
    """The answers by name, and a warning for each project that is gone or broken."""
    from concurrent.futures import ThreadPoolExecutor

    known = registry.every_project()
    if not known:
        raise CannotJudge("no project is known on this machine", "handover boot  # in each project")
    with ThreadPoolExecutor(_AT_ONCE) as pool:
        answers = list(zip(known, pool.map(partial(_answer_of, ask), known), strict=True))
    warnings = [answer for _, answer in answers if isinstance(answer, Finding)]
    return {one.name: answer for one, answer in answers if not isinstance(answer, Finding)}, warnings


def _answer_of(ask: Callable[[Reader], _Answer], project: Registered) -> _Answer | Finding:
    try:
        with open_registered(project.path) as reader:
            return ask(reader)
    except (CannotJudge, OSError) as failure:
        error = failure if isinstance(failure, CannotJudge) else terminal.as_cannot_judge(failure)
    forget = shell.command("handover", "projects", "--forget", project.name)
    mend = shell.command("handover", "-C", project.path, "doctor") if os.path.isdir(project.path) else forget
    return Finding("unread-project", f"`{project.name}` is left out: {error.message}", mend, severity=WARNING)

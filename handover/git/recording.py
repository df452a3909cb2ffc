"""Editing, staging and committing, as the user would: with their settings and their hooks."""

import os
from typing import NamedTuple

from handover.git import process
from handover.git.repository import Repository


class Outcome(NamedTuple):
    ok: bool
    # What git and the hooks printed.
    said: str


def edit(repository: Repository, path: str) -> bool:
    """Returns whether the editor succeeded."""
    # Git runs the editor through its own shell, which an alias lends on every system.
    alias = f"alias.handover-edit=!{process.text(repository, 'var', 'GIT_EDITOR')}"
    file = os.path.join(repository.top, path)
    return not process.act(repository, "-c", alias, "handover-edit", file, capture=False).returncode


def stage(repository: Repository, paths: list[str]) -> None:
    process.must(repository, "add", "--sparse", "--force", "--", *_pathspecs(paths))


def commit(repository: Repository, message: str, paths: list[str]) -> Outcome:
    """These paths alone, whatever else is staged."""
    return _commit(repository, "--cleanup=whitespace", "-m", message, "--", *_pathspecs(paths))


def conclude_merge(repository: Repository) -> Outcome:
    return _commit(repository, "--no-edit", "--cleanup=strip")


def _commit(repository: Repository, *words: str) -> Outcome:
    done = process.act(repository, "commit", "--quiet", *words)
    return Outcome(not done.returncode, (done.stderr + done.stdout).decode(errors="replace").strip())


def _pathspecs(paths: list[str]) -> list[str]:
    return [f":(literal){path}" for path in paths]

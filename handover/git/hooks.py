"""Where git looks for hooks, and how it runs one."""

import os
import subprocess
from enum import Enum, auto
from pathlib import Path

from handover.git import files, process
from handover.git.repository import Repository
from handover.system import programs

_BLANKED = ("command", "")


class Reach(Enum):
    """Whom a change to a folder of hooks would affect."""

    CLONE = auto()
    # In the work tree. Git tracks nothing there, but a commit could take it in.
    WORK_TREE = auto()
    TRACKED = auto()
    OTHER_REPOSITORIES = auto()


def hooks_path_settings(repository: Repository) -> list[tuple[str, str]]:
    """The scope and value of each `core.hooksPath`. The last one wins."""
    rows = process.maybe(
        repository, "config", "--show-scope", "--type=path", "-z", "--get-all", "core.hooksPath"
    )
    fields = (rows or "").split("\0")
    return list(zip(fields[::2], fields[1::2], strict=False))


def are_off_in_this_shell(repository: Repository) -> bool:
    """An agent's shell tool may blank the setting through git's variables."""
    return hooks_path_settings(repository)[-1:] == [_BLANKED]


def _usual_setting(repository: Repository) -> tuple[str, str]:
    """That of any other shell."""
    settings = [setting for setting in hooks_path_settings(repository) if setting != _BLANKED]
    return settings[-1] if settings else ("default", os.path.join(repository.common_dir, "hooks"))


def hooks_folder(repository: Repository) -> Path:
    return Path(repository.top, _usual_setting(repository)[1])


def configured_hooks(repository: Repository, event: str) -> list[str]:
    """The names of those that git would run from its `hook.*` settings."""
    try:
        return process.text(repository, "hook", "list", event).splitlines()
    except process.GitFailed:  # there are none, or this git knows no such settings
        return []


def reach_of(repository: Repository, folder: Path) -> Reach:
    folder, top = folder.resolve(), Path(repository.top).resolve()
    scope, value = _usual_setting(repository)
    if scope in ("global", "system") and os.path.isabs(value) and folder == Path(value).resolve():
        return Reach.OTHER_REPOSITORIES
    if folder.is_relative_to(Path(repository.common_dir).resolve()):
        return Reach.CLONE
    # A submodule's work tree is another repository's.
    work_trees = (place for place in (folder, *folder.parents) if place == top or (place / ".git").exists())
    if next(work_trees, None) != top:
        return Reach.OTHER_REPOSITORIES
    return Reach.TRACKED if files.is_tracked(repository, str(folder)) else Reach.WORK_TREE


def unset_hooks_path(repository: Repository) -> list[str]:
    """For hooks that are no folder: the command that removes the setting, or else what is in the way."""
    if not (settings := hooks_path_settings(repository)):
        return ["rm", str(hooks_folder(repository))]
    scope = settings[-1][0]
    return [
        "git",
        "config",
        *([f"--{scope}"] if scope in ("global", "system", "worktree") else []),
        "--unset",
        "core.hooksPath",
    ]


def try_hook(repository: Repository, hook: Path, variables: dict[str, str]) -> programs.Tried:
    # An alias lends git's own shell, which on Windows is not on PATH.
    command = ["git", "-c", "alias.handover-probe=!:;", "handover-probe", hook.as_posix()]
    return programs.tried(command, repository.top, variables)


def run_script(script: str, arguments: list[str]) -> None:
    """With this process's input, in git's own shell."""
    subprocess.run(
        ["git", "-c", f"alias.handover-run=!f() {{\n{script}\n}}; f", "handover-run", *arguments], check=False
    )

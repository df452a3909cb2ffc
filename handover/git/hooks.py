"""Where git looks for hooks, and how it runs one."""

import os
import subprocess
from pathlib import Path

from handover.git import process
from handover.git.repository import Repository

_BLANKED = ("command", "")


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


def hooks_folder(repository: Repository) -> Path:
    """That of any other shell."""
    settings = [setting for setting in hooks_path_settings(repository) if setting != _BLANKED]
    return Path(repository.top, settings[-1][1]) if settings else Path(repository.common_dir, "hooks")


def unset_hooks_path(repository: Repository) -> list[str]:
    """The command that removes the setting from where it was made."""
    scope = hooks_path_settings(repository)[-1][0]
    return [
        "git",
        "config",
        *([f"--{scope}"] if scope in ("global", "system", "worktree") else []),
        "--unset",
        "core.hooksPath",
    ]


def output_of(repository: Repository, hook: Path, variables: dict[str, str]) -> bytes:
    """Empty if it can't be run."""
    command = [str(hook)] if os.name != "nt" else ["sh", hook.as_posix()]
    try:
        return subprocess.run(
            command,
            cwd=repository.top,
            env=os.environ | variables,
            input=b"",
            capture_output=True,
            timeout=30,
        ).stdout
    except (OSError, subprocess.TimeoutExpired):
        return b""

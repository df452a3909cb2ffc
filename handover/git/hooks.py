"""Where git looks for hooks, and how it runs one."""

import os
import subprocess
from pathlib import Path

from handover.git import process
from handover.git.repository import Repository


def hooks_folder(repository: Repository) -> Path:
    return Path(repository.top, process.text(repository, "rev-parse", "--git-path", "hooks"))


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

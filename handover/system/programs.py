"""Trying a program, to see whether it works."""

import os
import shutil
import subprocess
from typing import NamedTuple

# A busy machine may take long to start anything.
_PATIENCE_SECONDS = 120


class Tried(NamedTuple):
    output: str
    # Why it failed. None if it didn't.
    complaint: str | None


def tried(command: list[str], folder: str | None = None, variables: dict[str, str] | None = None) -> Tried:
    """It is given no input."""
    try:
        done = subprocess.run(
            [shutil.which(command[0]) or command[0], *command[1:]],
            cwd=folder,
            env=os.environ | (variables or {}),
            input=b"",
            capture_output=True,
            timeout=_PATIENCE_SECONDS,
        )
    except subprocess.TimeoutExpired:
        return Tried("", f"it gave no answer in {_PATIENCE_SECONDS} seconds")
    except OSError as error:
        return Tried("", str(error))
    lines = [line for line in done.stderr.decode(errors="replace").splitlines() if line[:1].strip()]
    complaint = lines[-1] if lines else f"it exits with {done.returncode}"
    return Tried(done.stdout.decode(errors="replace"), complaint if done.returncode else None)

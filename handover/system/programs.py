"""Trying another program than git."""

import shutil
import subprocess


def complaint_of(command: list[str]) -> str | None:
    """Why it fails when it is given no input. None if it doesn't."""
    try:
        program = shutil.which(command[0]) or command[0]
        done = subprocess.run([program, *command[1:]], input=b"", capture_output=True, timeout=60)
    except (OSError, subprocess.TimeoutExpired) as error:
        return str(error)
    lines = [line for line in done.stderr.decode(errors="replace").splitlines() if line[:1].strip()]
    return (lines[-1] if lines else f"it exits with {done.returncode}") if done.returncode else None

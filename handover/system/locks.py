"""One writer at a time in a folder. The system lets go of a lock if its holder is killed."""

import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager

from handover.system.progress import progress

# The locks of this process and those that started it. A git hook or an editor that runs `handover` works
# under its parent's lock, since waiting for that would never end.
_HELD = "HANDOVER_LOCKS_HELD"


@contextmanager
def locked(folder: str | os.PathLike[str]) -> Iterator[None]:
    """Waits its turn. It writes nothing in the folder, which may be read-only."""
    name, held = _name_of(folder), os.environ.get(_HELD, "")
    descriptor = _open(folder, name)
    try:
        if not _take(descriptor, wait=False) and name not in held.split():
            with progress("waiting for another handover command"):
                _take(descriptor, wait=True)
        os.environ[_HELD] = f"{held} {name}"
        yield
    finally:
        os.environ[_HELD] = held
        os.close(descriptor)


def is_held_by_a_parent(folder: str | os.PathLike[str]) -> bool:
    """To be asked before taking the lock."""
    return _name_of(folder) in os.environ.get(_HELD, "").split()


def _take(descriptor: int, *, wait: bool) -> bool:
    if sys.platform == "win32":
        import filelock

        return filelock.lock_descriptor(descriptor, blocking=wait, poll_interval=0.01)
    # The call that filelock makes here. Importing that would be a sixth of the time of `new`.
    import fcntl

    try:
        fcntl.flock(descriptor, fcntl.LOCK_EX | (0 if wait else fcntl.LOCK_NB))
    except BlockingIOError:
        return False
    return True


def _name_of(folder: str | os.PathLike[str]) -> str:
    status = os.stat(folder)
    return f"{status.st_dev}-{status.st_ino}"


def _open(folder: str | os.PathLike[str], name: str) -> int:
    if sys.platform == "win32":  # where a folder can't be opened
        import tempfile

        return os.open(os.path.join(tempfile.gettempdir(), f"handover-{name}.lock"), os.O_RDWR | os.O_CREAT)
    return os.open(folder, os.O_RDONLY)

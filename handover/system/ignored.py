"""The folder `.handover/` in a work tree: ignored by git, and writable where `.git` is not."""

import os
from contextlib import suppress

from handover.system import disk, portable

FOLDER = ".handover"

_IGNORE = f"{FOLDER}/.gitignore"


def names(top: str) -> list[str]:
    try:
        return sorted(os.listdir(os.path.join(top, FOLDER)))
    except (FileNotFoundError, NotADirectoryError):
        return []


def write(top: str, path: str, data: bytes) -> None:
    """`path` is in FOLDER."""
    if not os.path.exists(ignore := disk.inside(top, _IGNORE)):
        disk.write_file(ignore, b"*\n")
    disk.write_file(disk.inside(top, path), data)


def remove_if_empty(top: str) -> None:
    if names(top) == [os.path.basename(_IGNORE)]:
        with suppress(OSError):
            portable.remove(disk.inside(top, _IGNORE))
            os.rmdir(disk.inside(top, FOLDER))

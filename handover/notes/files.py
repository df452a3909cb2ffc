"""Where a store's files are kept."""

import os
from collections.abc import Iterator
from pathlib import Path

from handover.base.errors import CannotJudge
from handover.notes.transaction import SCRATCH, Writes
from handover.system import disk

# An encrypted store's one file and, beside the store, the record of where its key is.
SEALED = "notes.tar.age"
KEY_PLACE = "notes-key.json"


class Files:
    """Plain files in a folder. Paths are within it."""

    is_encrypted = False

    def __init__(self, root: Path) -> None:
        self.root = root

    @property
    def why_locked(self) -> CannotJudge | None:
        return None

    def plain_paths(self) -> list[str]:
        """The files that should be encrypted, and are not."""
        return []

    def listing(self) -> dict[str, bool]:
        """Every file, and whether it is a symbolic link."""
        return {path: entry.is_symlink() for path, entry in files_under(str(self.root))}

    def has(self, path: str) -> bool:
        return os.path.lexists(self.root / path)

    def read(self, path: str) -> bytes:
        """Raises FileNotFoundError."""
        return disk.read_file(f"{self.root}/{path}")

    def committed(self, path: str) -> bytes:
        """The file as the last commit has it. Empty if that lacks it."""
        return b""

    def stamp(self, path: str) -> str:
        """It changes whenever the file does."""
        status = os.stat(f"{self.root}/{path}")
        return f"{status.st_size} {status.st_mtime_ns} {status.st_ctime_ns}"

    def modified(self, path: str) -> float:
        return os.stat(self.root / path).st_mtime

    def on_disk(self, changes: Writes) -> Writes:
        """What these changes come to in the folder."""
        return changes


def files_under(folder: str, prefix: str = "") -> Iterator[tuple[str, os.DirEntry[str]]]:
    try:
        entries = list(os.scandir(folder))
    except (FileNotFoundError, NotADirectoryError):
        return
    for entry in entries:
        if not entry.is_dir(follow_symlinks=False):
            yield prefix + entry.name, entry
        elif entry.name != SCRATCH:
            yield from files_under(entry.path, f"{prefix}{entry.name}/")


def is_markdown(path: str) -> bool:
    return path.endswith(".md") and not path.rpartition("/")[2].startswith(".")

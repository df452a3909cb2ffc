"""One folder of notes, with its index, its log and its journal."""

import datetime
import os
from collections.abc import Iterator
from contextlib import AbstractContextManager, nullcontext
from pathlib import Path

from handover import disk, private
from handover.base.errors import Malformed
from handover.base.findings import WARNING, Finding
from handover.base.text import decode
from handover.chain.note_log import ARCHIVE, INDEX, JOURNAL, LOG, is_kept
from handover.notes import index
from handover.notes.fields import is_storable
from handover.notes.note import Note


class Store:
    """Writers must hold its lock. `shown_as` is its folder as a message gives it."""

    def __init__(self, root: Path, shown_as: str, *, is_private: bool) -> None:
        self.root = root
        self.is_private = is_private
        self._shown_as = shown_as
        # The files that could not be read in full, by path.
        self.faults: dict[str, Finding] = {}

    def shown(self, path: str) -> str:
        return f"{self._shown_as}/{path}"

    def entries(self) -> Iterator[tuple[str, os.DirEntry[str]]]:
        """Each file that is no link and has a name that the index can hold, with its path."""
        for path, entry in markdown_under(str(self.root)):
            if entry.is_symlink():
                self._fault(path, Malformed(1, "it is a symbolic link", "put the file itself in its place"))
            elif not is_storable(path):
                self._fault(path, Malformed(1, "its name is not UTF-8", "rename it"))
            else:
                yield path, entry

    def paths(self) -> list[str]:
        return sorted(path for path, _ in self.entries())

    def text_of(self, path: str) -> str:
        """Empty if there is no such file."""
        try:
            return decode(disk.read_if_there(disk.inside(str(self.root), path)) or b"")
        except Malformed as fault:
            raise fault.in_file(self.shown(path)) from None

    def texts(self, prefix: str = "") -> dict[str, str]:
        """Of every readable file."""
        found = {}
        for path in (path for path in self.paths() if path.startswith(prefix)):
            try:
                found[path] = decode(disk.read_file(f"{self.root}/{path}"))
            except Malformed as fault:
                self._fault(path, fault)
        return found

    def notes(self, *, everything: bool = False) -> list[Note]:
        """With `everything`, archived notes and merged ones' pointers too."""
        found = []
        for path in filter(is_note, self.paths()):
            if everything or not path.startswith(f"{ARCHIVE}/"):
                try:
                    found.append(Note(path, disk.read_file(f"{self.root}/{path}")))
                except Malformed as fault:
                    self._fault(path, fault)
        for note in found:
            if note.fault:
                self._fault(note.path, note.fault)
        return [note for note in found if everything or note.is_live]

    def write(self, path: str, data: bytes) -> None:
        with self._guard():
            disk.write_file(disk.inside(str(self.root), path), data)

    def append(self, path: str, lines: list[str]) -> None:
        text = self.text_of(path)
        self.write(path, "\n".join([*([text.rstrip("\n")] if text else []), *lines, ""]).encode())

    def remove(self, path: str) -> None:
        (self.root / path).unlink()

    def log(self, who: str, *acts: str) -> None:
        now = datetime.datetime.now().astimezone().isoformat(timespec="seconds")
        self.append(LOG, [" ".join(f"- {now} {who}: {act}".split()) for act in acts])

    def rebuild_index(self) -> None:
        text = self.text_of(INDEX)
        if (fresh := index.rebuilt(text, self.notes())) != text:
            self.write(INDEX, fresh.encode())

    def _guard(self) -> AbstractContextManager[None]:
        return private.owner_only() if self.is_private else nullcontext()

    def _fault(self, path: str, fault: Malformed) -> None:
        self.faults[path] = Finding(
            "bad-note", fault.cause, fault.fix, severity=WARNING, path=self.shown(path), line=fault.line
        )


def is_note(path: str) -> bool:
    return is_kept(path) and not path.startswith((f"{JOURNAL}/", f"{ARCHIVE}/{JOURNAL}/"))


def markdown_under(folder: str, prefix: str = "") -> Iterator[tuple[str, os.DirEntry[str]]]:
    try:
        entries = list(os.scandir(folder))
    except (FileNotFoundError, NotADirectoryError):
        return
    for entry in entries:
        if entry.is_dir(follow_symlinks=False):
            yield from markdown_under(entry.path, f"{prefix}{entry.name}/")
        elif entry.name.endswith(".md") and not entry.name.startswith("."):
            yield prefix + entry.name, entry

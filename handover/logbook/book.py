"""Opening the logbook. The cache has what its earlier lines came to, so only the new ones are read."""

import os
import zlib
from collections.abc import Iterator
from contextlib import suppress

from handover.base import shell
from handover.base.findings import WARNING, Finding
from handover.base.text import one_line
from handover.logbook import file, records
from handover.logbook.live import Live
from handover.logbook.records import Record
from handover.logbook.worktrees import every_worktree, own_worktree
from handover.snapshot.cache import values
from handover.snapshot.project import Project
from handover.system import portable

# How much of the file, before an offset, shows that it is still the same file.
_CHECKED = 4096

# A file's identity, an offset in it, and the time and checksum that it had there.
Bookmark = tuple[int, int, int, int]


def bookmark(path: str, offset: int) -> Bookmark:
    with suppress(FileNotFoundError, NotADirectoryError), open(path, "rb") as opened:
        status = os.fstat(opened.fileno())
        opened.seek(max(offset - _CHECKED, 0))
        checksum = zlib.crc32(opened.read(min(offset, _CHECKED)))
        return status.st_ino, offset, status.st_mtime_ns if status.st_size == offset else 0, checksum
    return 0, 0, 0, 0


def has_only_grown(path: str, mark: Bookmark) -> bool:
    inode, offset, time, checksum = bookmark(path, mark[1])
    return (inode, offset, checksum) == (mark[0], mark[1], mark[3]) and (time == mark[2] or not time)


class Logbook:
    def __init__(self, project: Project) -> None:
        self._project, self.path = project, file.path_of(project)
        trees = every_worktree(project)
        # The lines that could not be moved into the file yet.
        self.waiting = file.take_in_waiting(project, trees)
        self.worktrees = {tree.id: tree for tree in trees}
        self.worktree = own_worktree(project.code).id
        self.live = Live()
        # The number and the start of each line that can't be read.
        self._damaged: list[tuple[int, str]] = []
        self._end = self._read_file()
        for line in self.waiting:
            self._end += 1
            self._add_line(line, self._end, 0)

    def _read_file(self) -> int:
        stored, start, number = values.load(self._project.records.common_dir, file.CACHE), 0, 0
        if isinstance(stored, tuple) and has_only_grown(self.path, stored[0]):
            (_, start, _, _), number, self._damaged, frozen = stored
            self.live = Live.thawed(frozen)
        end, is_whole = start, True
        for offset, line in file.lines_from(self.path, start):
            end, number, is_whole = offset + len(line), number + 1, line.endswith(b"\n")
            self._add_line(line, offset + 1, number)
        if end > start and is_whole:
            stored = (bookmark(self.path, end), number, self._damaged, self.live.frozen())
            values.save(self._project.records.common_dir, file.CACHE, stored)
        return end

    def _add_line(self, line: bytes, position: int, number: int) -> None:
        try:
            for record in records.read_line(line):
                self.live.add(record, position)
        except ValueError:
            self._damaged.append((number, one_line(line.decode(errors="replace"), 120)))

    def append(self, added: list[Record]) -> None:
        file.append(self._project, added)
        self._end += 1
        for record in added:
            self.live.add(record, self._end)

    def observe(self, added: list[Record]) -> None:
        """For what a later command could find out again, and so is not worth a failure or a waiting file."""
        with suppress(OSError):
            if added and values.writable and file.is_writable(self._project):
                self.append(added)

    def untaken_keys(self) -> set[str]:
        """Of this worktree's changes that no handover has taken. It is quick, since it doesn't ask git."""
        taken = {name for one in self.live.written.values() for name in one.took}
        own = (one for one in self.live.typed.values() if one.worktree == self.worktree and not one.role)
        return {one.change.key for one in own if one.id not in taken}

    @property
    def warnings(self) -> Iterator[Finding]:
        for number, start in self._damaged:
            cause, path = (
                f"this record is damaged, and is passed over: {start}",
                portable.path_from(".", self.path),
            )
            # A line that is still waiting has no number.
            mend = "handover status  # where .git can be written"
            if number:
                blank = shell.command("sed", "-i.bak", f"{number}s/.*//", path)
                mend = (
                    shell.chained(blank, shell.command("rm", f"{path}.bak"))
                    + "  # once you have copied what you need"
                )
            yield Finding("damaged-record", cause, mend, severity=WARNING, path=path, line=number or None)

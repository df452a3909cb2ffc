"""One folder of notes, with its index, its log and its journal."""

import datetime
from collections.abc import Callable
from contextlib import suppress
from typing import TypeVar

from handover.base.errors import Malformed
from handover.base.findings import WARNING, Finding
from handover.base.formatting import with_line_ends_of
from handover.base.text import decode
from handover.chain.notes.log import ARCHIVE, INDEX, JOURNAL, LOG, claimed_note, is_kept
from handover.notes import claims, index, transaction
from handover.notes.fields import is_storable
from handover.notes.files import Files, is_markdown
from handover.notes.note import Note
from handover.notes.record import Record
from handover.system import disk

_Read = TypeVar("_Read")
_REREADS = 3
# Shown beside whatever comes from the private store.
PRIVATE_MARK = "private: do not copy it into the repository"


class NoteStore:
    """Changes are only staged here, and seen by later reads. `Notebook.writing` puts them all on disk.

    `shown_as` is its folder as a message gives it. `settle` returns once no write is under way.
    """

    def __init__(self, files: Files, shown_as: str, settle: Callable[[], None], *, is_private: bool) -> None:
        self.files = files
        self.root = files.root
        self.is_private = is_private
        self.staged: dict[str, bytes | None] = {}
        # The files that could not be read in full, by path.
        self.faults: dict[str, Finding] = {}
        self._shown_as = shown_as
        self._settle = settle

    @property
    def caution(self) -> str | None:
        return PRIVATE_MARK if self.is_private else None

    def shown(self, path: str) -> str:
        return f"{self._shown_as}/{path}"

    def paths(self) -> list[str]:
        """Of each Markdown file that is no link and has a name that the index can hold."""
        found = []
        for path, is_link in (self.files.listing() | dict.fromkeys(self.staged, False)).items():
            if not is_markdown(path) or self.staged.get(path, b"") is None:
                continue
            if is_link:
                self._fault(path, Malformed(1, "it is a symbolic link", "put the file itself in its place"))
            elif not is_storable(path):
                self._fault(path, Malformed(1, "its name is not UTF-8", "rename it"))
            else:
                found.append(path)
        return sorted(found)

    def has(self, path: str) -> bool:
        """Ask this rather than the disk, where a file may be encrypted, or left out of the checkout."""
        return self.staged[path] is not None if path in self.staged else self.files.has(path)

    def bytes_of(self, path: str) -> bytes:
        """Empty if there is no such file."""
        disk.inside(str(self.root), path)
        try:
            return self._read(path)
        except (FileNotFoundError, NotADirectoryError, IsADirectoryError):
            return b""

    def committed(self, path: str) -> bytes:
        return self.files.committed(path)

    def text_of(self, path: str) -> str:
        """Empty if there is no such file."""
        try:
            return decode(self.bytes_of(path))
        except Malformed as fault:
            raise fault.in_file(self.shown(path)) from None

    def texts(self, prefix: str = "") -> dict[str, str]:
        """Of every readable file."""
        return self._each(lambda path: path.startswith(prefix), lambda _, data: decode(data))

    def notes(self, *, everything: bool = False) -> list[Note]:
        """With `everything`, archived notes and merged ones' pointers too."""

        def is_wanted(path: str) -> bool:
            return (everything or not path.startswith(f"{ARCHIVE}/")) and is_note(claimed_note(path) or path)

        found = claims.notes_with_claims(self._each(is_wanted, claims.note_or_claim))
        for note in found:
            if note.fault:
                self._fault(note.path, note.fault)
        return [note for note in found if everything or note.is_live]

    def cautions(self) -> list[Finding]:
        """What keeps an encrypted store from being read, or from being secret."""
        if why := self.files.why_locked:
            return [Finding("locked-notes", why.message, why.mend, severity=WARNING)]
        cause, mend = (
            "it is plain text beside an encrypted store, and is not read",
            "handover note init --encrypt",
        )
        return [
            Finding("plain-note", cause, mend, severity=WARNING, path=self.shown(path))
            for path in self.files.plain_paths()
        ]

    def steadily(self, read: Callable[[], _Read]) -> _Read:
        """Readers take no lock, so one that a write overtakes waits for it, and reads again."""
        for _ in range(_REREADS):
            with suppress(FileNotFoundError):
                found = read()
                if not transaction.is_unfinished(self.root):
                    return found
            self._settle()
        return read()

    def write(self, path: str, data: bytes) -> None:
        # Last in the order, so that the log follows what it tells of.
        self.staged.pop(path, None)
        self.staged[path] = data

    def append(self, path: str, lines: list[str]) -> None:
        """The file keeps its own line ends."""
        old = self.bytes_of(path).rstrip(b"\r\n") if self.text_of(path) else b""
        end = b"\r\n" if b"\r\n" in self.bytes_of(path) else b"\n"
        added = "\n".join([*lines, ""]).encode().replace(b"\n", end)
        self.write(path, old + end + added if old else added)

    def remove(self, path: str) -> None:
        self.staged[path] = None

    def log(self, who: str, *acts: str) -> None:
        now = datetime.datetime.now().astimezone().isoformat(timespec="seconds")
        self.append(LOG, [" ".join(f"- {now} {who}: {act}".split()) for act in acts])

    def rebuild_index(self) -> None:
        text = self.text_of(INDEX)
        if (fresh := index.rebuilt(text, self.notes(), self.record())) != text:
            self.write(INDEX, with_line_ends_of(self.bytes_of(INDEX), fresh))

    def record(self) -> Record:
        """Empty if the log can't be read, which is then among the faults."""
        return Record(self.texts(LOG).get(LOG, ""))

    def _read(self, path: str) -> bytes:
        return self.staged[path] or b"" if path in self.staged else self.files.read(path)

    def _each(self, wanted: Callable[[str], bool], parse: Callable[[str, bytes], _Read]) -> dict[str, _Read]:
        found = {}
        contents = self.steadily(lambda: {path: self._read(path) for path in filter(wanted, self.paths())})
        for path, data in contents.items():
            try:
                found[path] = parse(path, data)
            except Malformed as fault:
                self._fault(path, fault)
        return found

    def _fault(self, path: str, fault: Malformed) -> None:
        self.faults[path] = Finding(
            "bad-note", fault.cause, fault.mend, severity=WARNING, path=self.shown(path), line=fault.line
        )


def is_note(path: str) -> bool:
    return is_kept(path) and not path.startswith((f"{JOURNAL}/", f"{ARCHIVE}/{JOURNAL}/"))

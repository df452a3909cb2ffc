"""All that was ever typed in this clone and not taken back, whatever has become of it."""

from array import array
from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress

from handover.base.config import handover_id
from handover.document.entry import as_text
from handover.git.repository import Repository
from handover.logbook import file, records
from handover.logbook.book import Logbook, bookmark, has_only_grown
from handover.logbook.records import ChangeRecord, Ended, HandoverRecord, Record
from handover.snapshot.cache import values

# Fewer bytes than this are quicker to read again than the index is to write.
_WORTH_KEEPING = 20_000
# Before a handover's id, to tell it from a key.
HANDOVER = "/"


class Lookup:
    """By a thread's key, or by HANDOVER and an id."""

    def __init__(self, repository: Repository, book: Logbook) -> None:
        self._path, self._waiting = book.path, book.waiting
        stored, start = values.load(repository.common_dir, file.INDEX_CACHE), 0
        # Where each one's lines start. One that is still waiting has a negative number.
        self._offsets: dict[str, bytes] = {}
        if isinstance(stored, tuple) and has_only_grown(self._path, stored[0]):
            (_, start, _, _), self._offsets = stored
        lines = [
            (offset, line) for offset, line in file.lines_from(self._path, start) if line.endswith(b"\n")
        ]
        self._add(lines)
        if lines and (end := lines[-1][0] + len(lines[-1][1])) - start > _WORTH_KEEPING:
            values.save(repository.common_dir, file.INDEX_CACHE, (bookmark(self._path, end), self._offsets))
        self._add([(~number, line) for number, line in enumerate(book.waiting)])

    def _add(self, lines: list[tuple[int, bytes]]) -> None:
        added = defaultdict(list)
        for offset, line in lines:
            for name in {name for record in records.readable(line) for name in names_of(record)}:
                added[name].append(offset)
        for name, offsets in added.items():
            self._offsets[name] = self._offsets.get(name, b"") + array("q", offsets).tobytes()

    def stamps(self) -> dict[str, str]:
        """Each changes whenever what is found under that name does."""
        return {name: f"{len(offsets)} {offsets[-8:].hex()}" for name, offsets in self._offsets.items()}

    def about(self, name: str) -> list[ChangeRecord | HandoverRecord]:
        """Oldest first. A thread's changes come with each handover that took one."""
        found: dict[str, ChangeRecord | HandoverRecord] = {}
        for record in (record for line in self._lines(name) for record in records.readable(line)):
            if isinstance(record, ChangeRecord | HandoverRecord) and name in names_of(record):
                found[record.id] = record
            elif isinstance(record, Ended) and name in record.names:
                paths = {one.path for one in map(found.get, record.ids) if isinstance(one, HandoverRecord)}
                found = {
                    one.id: one
                    for one in found.values()
                    if one.id not in record.ids
                    and not (isinstance(one, HandoverRecord) and one.path in paths)
                }
        return list(found.values())

    def _lines(self, name: str) -> Iterator[bytes]:
        offsets = array("q", self._offsets.get(name, b""))
        with suppress(FileNotFoundError, NotADirectoryError), open(self._path, "rb") as opened:
            for offset in (offset for offset in offsets if offset >= 0):
                opened.seek(offset)
                yield opened.readline()
        yield from (self._waiting[~offset] for offset in offsets if offset < 0)


def names_of(record: Record) -> tuple[str, ...]:
    if isinstance(record, ChangeRecord):
        return (record.change.key,)
    if isinstance(record, HandoverRecord):
        return HANDOVER + handover_id(record.path), *record.keys
    return record.names if isinstance(record, Ended) else ()


def words_of(typed: ChangeRecord) -> str:
    return "\n".join(as_text(text) for text in (typed.change.text, typed.change.append) if text)

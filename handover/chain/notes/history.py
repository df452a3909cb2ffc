"""What became of the shared notes and their log. Paths here are within the store."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from typing import NamedTuple

from handover.base.errors import Malformed
from handover.base.formatting import is_flattened
from handover.base.text import decode
from handover.chain.notes.log import (
    LOG,
    PURGE_ACT,
    filed_away,
    is_kept,
    log_lines,
    not_blanked,
    not_reformatted,
    places_of,
    renamed_by_purge,
)

# What a commit holds and none of its parents do, in containers that can be cached: the store's folder (None
# if it turns notes off), the blob (None if removed) at each path, the new paths, and the log's new lines.
NoteChanges = tuple[str | None, dict[str, str | None], list[str], list[str]]
# A commit's rank, its id, and its changes.
NoteStep = tuple[int, str, NoteChanges]


class SharedNotes(NamedTuple):
    folder: str
    # The blob at each path, in the state that is judged.
    files: dict[str, str]
    # Raises Malformed.
    bytes_of: Callable[[str], bytes]
    # Each of many blobs that can be read, with its content.
    contents: Callable[[Iterable[str]], Iterator[tuple[str, bytes]]]
    # The blob at each path within a folder, in a commit's first parent.
    before: Callable[[str, str], dict[str, str]]


class LastVersion(NamedTuple):
    """A file as a commit last held it."""

    commit: str
    folder: str
    blob: str


class NoteHistory:
    def __init__(self, steps: list[NoteStep], notes: SharedNotes) -> None:
        self._notes, self._steps = notes, steps
        self.folder = notes.folder
        self._forget()
        for _, sha, (folder, written, created, logged) in steps:
            if folder is None:
                self._forget()
            else:
                self._take(sha, folder, written, created, logged)
        # Why the log can't be read, if it can't.
        self.log_fault: Malformed | None = None
        try:
            log = notes.bytes_of(notes.files[LOG]) if LOG in notes.files else b""
            lines = log_lines(log)
        except Malformed as fault:
            self.log_fault, lines = fault, self._logged
        missing = not_blanked(self._logged - lines, lines)
        self.lost_lines = missing and not_reformatted(missing, lines, decode(log))
        self._take_the_state(lines - self._logged)

    @property
    def lost_notes(self) -> dict[str, LastVersion]:
        """Those that are gone, with nothing to account for it."""
        return dict(sorted(self._gone.items()))

    def removers_of(self, path: str) -> set[str]:
        """The commits that took away a note, or the log's lost lines. The id is empty if none did."""
        name, found = path.removeprefix(f"{self.folder}/"), set()
        lost = set(self.lost_lines) if name == LOG else {name}
        for _, sha, (folder, written, _, _) in reversed(self._steps):
            if lost and folder and name in written:
                before = self._notes.before(sha, folder).get(name)
                if taken := lost & self._held(name, before) - self._held(name, written[name]):
                    found.add(sha)
                    lost -= taken
        return found | {""} if lost else found

    def _held(self, name: str, blob: str | None) -> set[str]:
        if blob is None:
            return set()
        return log_lines(self._readable(blob).encode()) if name == LOG else {name}

    def log_with_lost_lines(self) -> tuple[LastVersion, list[range]]:
        """The latest such version, so that restoring brings back nothing purged since, and their places."""
        places = ((log, places_of(self.lost_lines, self._readable(log.blob))) for log in reversed(self._logs))
        return next(found for found in places if found[1])

    def flattened_notes(self) -> dict[str, LastVersion | None]:
        """Those whose front matter a formatter has destroyed, each as it last was whole."""
        notes = {path: blob for path, blob in sorted(self._notes.files.items()) if is_kept(path)}
        flat = {blob for blob, data in self._notes.contents(notes.values()) if is_flattened(data)}
        found: dict[str, LastVersion | None] = {path: None for path, blob in notes.items() if blob in flat}
        if found:
            for _, sha, (folder, written, _, _) in reversed(self._steps):
                for path in found.keys() & written.keys():
                    blob = written[path]
                    if (
                        folder
                        and blob
                        and not found[path]
                        and not is_flattened(self._readable(blob).encode())
                    ):
                        found[path] = LastVersion(sha, folder, blob)
        return found

    def purged_terms(self) -> list[str]:
        """A purge records its term nowhere, not even as a hash, against which a guess could be tried.

        So it is read from the purge's own commit each time, and is forgotten if that history is erased.
        """
        terms = []
        for _, sha, (folder, written, _, logged) in self._steps:
            if folder and any(f": {PURGE_ACT}" in line for line in logged):
                from handover.chain.notes.purged_terms import terms_blanked

                versions = (map(self._notes.before(sha, folder).get, written), written.values())
                terms += terms_blanked(*("\n".join(self._texts(blobs).values()) for blobs in versions))
        return list(dict.fromkeys(terms))

    def files_with_purged_terms(self) -> list[str]:
        if not (terms := self.purged_terms()):
            return []
        from handover.chain.notes.purged_terms import pattern_of

        blobs = {path: blob for path, blob in sorted(self._notes.files.items()) if path.endswith(".md")}
        pattern, texts = pattern_of(*terms), self._texts(blobs.values())
        return [path for path, blob in blobs.items() if pattern.search(f"{path}\n{texts.get(blob, '')}")]

    def _texts(self, blobs: Iterable[str | None]) -> dict[str, str]:
        """Of those that can be read."""
        texts = {}
        for blob, data in self._notes.contents(filter(None, blobs)):
            with suppress(Malformed):
                texts[blob] = decode(data)
        return texts

    def _readable(self, blob: str) -> str:
        try:
            return decode(self._notes.bytes_of(blob))
        except Malformed:
            return ""

    def _forget(self) -> None:
        self._present: dict[str, LastVersion] = {}
        self._gone: dict[str, LastVersion] = {}
        # Those rightly removed. A branch that only edits one doesn't bring it back.
        self._retired: set[str] = set()
        self._fresh: list[str] = []
        self._logged: set[str] = set()
        self._logs: list[LastVersion] = []

    def _take(
        self, sha: str, folder: str, written: dict[str, str | None], created: list[str], logged: list[str]
    ) -> None:
        self._retired.difference_update(created)
        self._fresh += created
        self._logged.update(logged)
        removed = []
        for path, blob in written.items():
            if blob is None:
                removed += [path] if path in self._present else []
            elif path == LOG:
                self._logs.append(LastVersion(sha, folder, blob))
            elif path not in self._retired:
                self._present[path] = LastVersion(sha, folder, blob)
                self._gone.pop(path, None)
        # Those of this commit first, since a purge's heir is most likely theirs.
        self._gone = {path: self._present.pop(path) for path in sorted(removed)} | self._gone
        if self._gone:
            self._account(logged)

    def _take_the_state(self, logged: set[str]) -> None:
        files = {path: blob for path, blob in self._notes.files.items() if is_kept(path)}
        written: dict[str, str | None] = dict.fromkeys(self._present.keys() - files.keys())
        created = sorted(files.keys() - self._present.keys())
        self._take("", self.folder, written | files, created, sorted(logged))

    def _account(self, logged: list[str]) -> None:
        blobs = {last.blob for last in self._present.values()}
        accounted = {path for path, last in self._gone.items() if last.blob in blobs}
        accounted |= filed_away(self._gone, self._present, logged)
        renamed = renamed_by_purge(
            (path for path in self._gone if path not in accounted), self._fresh, logged
        )
        self._fresh = [path for path in self._fresh if path not in renamed]
        self._retired.update(accounted, renamed.values())
        self._gone = {path: last for path, last in self._gone.items() if path not in self._retired}

"""What one commit did to the shared notes."""

from functools import lru_cache

from handover.base.errors import Malformed
from handover.chain.notes.history import NoteChanges
from handover.chain.notes.log import LOG, is_kept
from handover.git.files import Files
from handover.git.walk import FileChange
from handover.snapshot.store import Store

# A store's folder and the files under it, or None where notes are off.
Listing = tuple[str, Files] | None


def within(folder: str, files: Files) -> Files:
    return {path.removeprefix(f"{folder}/"): blob for path, blob in files.items()}


class NoteChangeReader:
    def __init__(self, store: Store) -> None:
        self._store = store
        # A version of the log is read again as its child's parent.
        self._lines = lru_cache(maxsize=8)(self._readable_lines)

    def in_place(self, folder: str, changed: list[FileChange]) -> NoteChanges | None:
        """From git's diff, for a commit whose parents have the same folder."""
        prefix = f"{folder}/"
        inside = [
            (path.removeprefix(prefix), blob, before)
            for path, blob, before in changed
            if path.startswith(prefix)
        ]
        return self._changes(folder, inside)

    def between(self, own: Listing, inherited: list[Listing]) -> NoteChanges | None:
        if own is None:
            return (None, {}, [], []) if inherited and all(inherited) else None
        now, parents = within(*own), [within(*listing) for listing in inherited if listing]
        changed = [
            (path, now.get(path), [parent[path] for parent in parents if path in parent])
            for path in sorted(set(now).union(*parents))
            if all(parent.get(path) != now.get(path) for parent in parents)
        ]
        return self._changes(own[0], changed)

    def _changes(self, folder: str, changed: list[FileChange]) -> NoteChanges | None:
        written: dict[str, str | None] = {}
        created: list[str] = []
        logged: list[str] = []
        for path, blob, before in changed:
            if path == LOG and blob:
                written[path] = blob
                logged = sorted(self._lines(blob).difference(*map(self._lines, before)))
            elif is_kept(path):
                written[path] = blob
                created += [] if before else [path]
        return (folder, written, created, logged) if written else None

    def _readable_lines(self, blob: str) -> set[str]:
        """A log that can't be read is a fault only in the state that is judged."""
        try:
            return self._store.log_lines(blob)
        except Malformed:
            return set()

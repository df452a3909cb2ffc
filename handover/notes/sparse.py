"""A folder of the work tree, together with what a sparse checkout leaves out of it."""

import time
from functools import cached_property
from pathlib import Path

from handover.base.errors import CannotJudge
from handover.chain.notes.log import LOG
from handover.git import sparse
from handover.notes.files import Files, is_markdown
from handover.notes.transaction import Changes
from handover.snapshot.reader import Reader
from handover.system import disk


class TrackedFiles(Files):
    """A file that is left out is read from git, and never written: git would take that for an edit."""

    def __init__(self, reader: Reader, folder: str) -> None:
        super().__init__(Path(disk.inside(reader.repository.top, folder)))
        self._reader, self._folder = reader, folder
        self._left_out = self._ask_git() if sparse.may_be_sparse(reader.repository) else {}

    def listing(self) -> dict[str, bool]:
        return dict.fromkeys(self._left_out, False) | super().listing()

    def strays(self) -> list[str]:
        return [path for path in super().strays() if path not in self._left_out]

    def has(self, path: str) -> bool:
        if super().has(path) or path in self._left_out:
            return True
        return any(other.startswith(f"{path}/") for other in self._left_out)

    def read(self, path: str) -> bytes:
        if path not in self._left_out:
            return super().read(path)
        blob = self._left_out[path]
        return self._markdown[blob] if is_markdown(path) else self._reader.store.bytes_of(blob)

    def stamp(self, path: str) -> str:
        return self._left_out.get(path) or super().stamp(path)

    def modified(self, path: str) -> float:
        return time.time() if path in self._left_out else super().modified(path)

    def on_disk(self, changes: Changes) -> Changes:
        left_out = self._ask_git()
        # Without the log, even a new file would be outside the checkout, where `git add` passes it by.
        if absent := next((path for path in (*changes, LOG) if path in left_out), None):
            cause = f"nothing was written, since this checkout leaves out {self._folder}/{absent}"
            raise CannotJudge(cause, sparse.how_to_check_out(self._reader.repository, self._folder))
        return changes

    @cached_property
    def _markdown(self) -> dict[str, bytes]:
        """Read together, so that a partial clone fetches them at once."""
        blobs = {blob for path, blob in self._left_out.items() if is_markdown(path)}
        return {found.id: found.data for found in self._reader.objects.blobs(sorted(blobs))}

    def _ask_git(self) -> dict[str, str]:
        found = sparse.left_out(self._reader.repository, self._folder)
        return {path.removeprefix(f"{self._folder}/"): blob for path, blob in found.items()}

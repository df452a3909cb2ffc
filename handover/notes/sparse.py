"""A folder of the work tree: with what a sparse checkout leaves out of it, and without what git ignores."""

import time
from functools import cached_property
from pathlib import Path

from handover.base.errors import CannotJudge
from handover.chain.notes.log import LOG, is_kept
from handover.git import files, ignoring, sparse
from handover.notes.files import Files, is_markdown
from handover.notes.transaction import Writes
from handover.snapshot.reader import Reader
from handover.system import disk


class TrackedFiles(Files):
    """A file that is left out is read from git, and never written: git would take that for an edit."""

    def __init__(self, reader: Reader, folder: str) -> None:
        super().__init__(Path(disk.inside(reader.repository.top, folder)))
        self._reader, self._folder = reader, folder
        self._left_out = self._ask_git() if sparse.may_be_sparse(reader.repository) else {}

    def listing(self) -> dict[str, bool]:
        on_disk = {path: is_link for path, is_link in super().listing().items() if path not in self.ignored}
        return dict.fromkeys(self._left_out, False) | on_disk

    @cached_property
    def ignored(self) -> set[str]:
        """A teammate's configuration could otherwise name any folder of yours."""
        found = files.ignored_in(self._reader.repository, self._folder)
        return {path.removeprefix(f"{self._folder}/") for path in found}

    def committed(self, path: str) -> bytes:
        found = self._reader.objects.get(f"HEAD:{self._folder}/{path}")
        return found.data if found else b""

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

    def on_disk(self, changes: Writes) -> Writes:
        left_out = self._ask_git()
        # Without the log, even a new file would be outside the checkout, where `git add` passes it by.
        if absent := next((path for path in (*changes, LOG) if path in left_out), None):
            cause = f"nothing was written, since this checkout leaves out {self._folder}/{absent}"
            raise CannotJudge(cause, sparse.how_to_check_out(self._reader.repository, self._folder))
        repository = self._reader.repository
        for path in (path for path, data in changes.items() if data and is_kept(path)):
            if rule := ignoring.hides(repository, f"{self._folder}/{path}"):
                cause = f"nothing was written: git ignores {self._folder}/{path}, by {rule.file}:{rule.line}"
                if not ignoring.rule_against(repository, f"{self._folder}/a-new-note.md"):
                    raise CannotJudge(cause, "choose a slug that this rule doesn't match")
                raise CannotJudge(cause, ignoring.how_to_unignore(repository, self._folder, rule))
        return changes

    @cached_property
    def _markdown(self) -> dict[str, bytes]:
        """Read together, so that a partial clone fetches them at once."""
        blobs = {blob for path, blob in self._left_out.items() if is_markdown(path)}
        return {found.id: found.data for found in self._reader.objects.blobs(sorted(blobs))}

    def _ask_git(self) -> dict[str, str]:
        found = sparse.left_out(self._reader.repository, self._folder)
        return {path.removeprefix(f"{self._folder}/"): blob for path, blob in found.items()}

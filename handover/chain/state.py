"""A revision, the index or the work tree, as the plain values that a ledger is made from."""

from collections.abc import Iterable
from dataclasses import replace
from enum import Enum
from typing import NamedTuple, Protocol

from handover.base.config import Config
from handover.chain.checkpoint import NO_CHECKPOINT, Checkpoint
from handover.chain.commit import Commit
from handover.chain.note_history import SharedNotes
from handover.document.reading import Document


class Place(Enum):
    REVISION = "revision"
    INDEX = "index"
    WORK_TREE = "work tree"


class Documents(Protocol):
    def __getitem__(self, blob: str) -> Document: ...

    def prefetch(self, blobs: Iterable[str]) -> None: ...


class Snapshot(NamedTuple):
    place: Place
    config: Config
    # Oldest first. For the index and the work tree, the last is UNCOMMITTED.
    commits: list[Commit]
    # The blob at each handover's path.
    files: dict[str, str]
    documents: Documents
    # Whether a shallow clone hides history that the rules would read.
    is_cut: bool = False
    # Stands for every commit that is not in `commits`.
    checkpoint: Checkpoint = NO_CHECKPOINT
    # None while notes are off.
    notes: SharedNotes | None = None

    def without(self, path: str) -> "Snapshot":
        """The state before an uncommitted handover was written."""
        last = self.commits[-1]
        last = replace(
            last, changed_handovers=tuple(item for item in last.changed_handovers if item[0] != path)
        )
        files = dict(self.files)
        del files[path]
        return self._replace(commits=[*self.commits[:-1], last], files=files)
